// SPDX-License-Identifier: GPL-2.0
/* Reads a perf ring buffer on each CPU, and delivers the events in time order. */
#include "maps/sideband.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/clock.h"

#define MAX_RING_SIZE (512 << 10)
#define MIN_RING_SIZE (64 << 10)
#define ALL_RINGS_SIZE (8 << 20)
/*
 * How often the rings are read when children are sampled: often enough to open
 * the files of a short-lived child. A wake-up for each event would slow every
 * creation of a thread on the machine. Without children it is enough to read
 * the rings before each capture is unwound.
 */
#define FORKS_POLL_MS 25
#define POLL_MS 500
#define HOTPLUG_CHECK_NS (NSEC_PER_SEC / 2)

struct ring {
	int fd; /* -1 while the CPU is offline. */
	struct perf_event_mmap_page *page;
	ino_t incarnation;
};

struct sideband {
	struct tracker *tracker;
	size_t ring_size;
	bool forks;
	int nr_cpus;
	int stop_fd;
	GThread *thread;

	GMutex lock;
	struct ring *rings;
	GPtrArray *pending;
	u64 caught_up_ns;
	u64 record[(UINT16_MAX + 1) / sizeof(u64)];
};

/* Each record ends with its time. */
struct mmap2_record {
	struct perf_event_header header;
	u32 pid, tid;
	u64 addr, len, pgoff;
	u32 major, minor;
	u64 inode, generation;
	u32 prot, flags;
	char path[];
};

struct fork_record {
	struct perf_event_header header;
	u32 pid, ppid, tid, ptid;
};

struct comm_record {
	struct perf_event_header header;
	u32 pid, tid;
};

static size_t mapped_size(const struct sideband *sideband)
{
	return getpagesize() + sideband->ring_size;
}

/*
 * A perf event stops silently when its CPU goes offline, and asking the event would
 * interrupt that CPU. But each time that a CPU comes up it gets a new directory.
 */
static ino_t cpu_incarnation(int cpu)
{
	g_autofree char *path =
		g_strdup_printf("/sys/devices/system/cpu/cpu%d/topology", cpu);
	struct stat status;

	return stat(path, &status) ? 0 : status.st_ino;
}

static bool ring_open(struct sideband *sideband, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME,
		.sample_id_all = 1,
		.mmap = 1,
		.mmap2 = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.watermark = 1,
		.wakeup_watermark = sideband->ring_size / 4,
	};
	ino_t incarnation = cpu_incarnation(cpu);
	int fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1,
			 PERF_FLAG_FD_CLOEXEC);
	void *page;

	if (fd < 0)
		return false;
	page = mmap(NULL, mapped_size(sideband), PROT_READ | PROT_WRITE,
		    MAP_SHARED, fd, 0);
	if (page == MAP_FAILED) {
		close(fd);
		return false;
	}
	sideband->rings[cpu] = (struct ring){ fd, page, incarnation };
	return true;
}

static void ring_close(struct sideband *sideband, struct ring *ring)
{
	if (ring->fd < 0)
		return;
	munmap(ring->page, mapped_size(sideband));
	close(ring->fd);
	ring->fd = -1;
}

static bool decode(void *record, struct map_event *event)
{
	const struct perf_event_header *header = record;
	struct mmap2_record *map = record;
	const struct fork_record *fork = record;
	const struct comm_record *comm = record;

	switch (header->type) {
	case PERF_RECORD_MMAP2:
		event->type = MAP_EVENT_MAP;
		event->tgid = map->pid;
		event->tid = map->tid;
		event->region = (struct region){
			.start = map->addr,
			.end = map->addr + map->len,
			.offset = map->pgoff,
			.file = { makedev(map->major, map->minor), map->inode,
				  map->path },
		};
		return map->pid;
	case PERF_RECORD_FORK:
		event->type = MAP_EVENT_FORK;
		event->tgid = fork->pid;
		event->parent = fork->ppid;
		return fork->pid && fork->pid == fork->tid;
	case PERF_RECORD_COMM:
		event->type = MAP_EVENT_EXEC;
		event->tgid = comm->pid;
		return comm->pid && header->misc & PERF_RECORD_MISC_COMM_EXEC;
	case PERF_RECORD_LOST:
		event->type = MAP_EVENT_LOST;
		return true;
	default:
		return false;
	}
}

/* @record may wrap round the end of the ring's @data. */
static void take_record(struct sideband *sideband, const u8 *data,
			const struct perf_event_header *record)
{
	size_t size = record->size;
	size_t first = MIN(size, sideband->ring_size - ((u8 *)record - data));
	struct map_event event = {};

	memcpy(sideband->record, record, first);
	memcpy((u8 *)sideband->record + first, data, size - first);
	event.time_ns = sideband->record[size / sizeof(u64) - 1];
	if (decode(sideband->record, &event))
		g_ptr_array_add(sideband->pending, map_event_copy(&event));
}

/* The kernel also reports each thread that the machine starts. Skip those. */
static bool is_irrelevant(const struct perf_event_header *record, const u8 *end)
{
	const struct fork_record *fork = (const void *)record;

	return record->type == PERF_RECORD_EXIT ||
	       (record->type == PERF_RECORD_FORK &&
		(const u8 *)(fork + 1) <= end && fork->pid != fork->tid);
}

static void ring_read(struct sideband *sideband, struct ring *ring)
{
	const u8 *data = (u8 *)ring->page + ring->page->data_offset;
	u64 head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	u64 tail = ring->page->data_tail, size = sideband->ring_size;

	while (tail < head) {
		/* Records are aligned, so a header never wraps. */
		const struct perf_event_header *record =
			(const void *)(data + (tail & (size - 1)));

		if (!is_irrelevant(record, data + size))
			take_record(sideband, data, record);
		tail += record->size;
	}
	__atomic_store_n(&ring->page->data_tail, tail, __ATOMIC_RELEASE);
}

static int compare_times(const void *left, const void *right)
{
	const struct map_event *a = *(void *const *)left,
			       *b = *(void *const *)right;

	return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

/*
 * The rings are read one after another. An event that happens meanwhile may
 * depend on a fork or exec in a ring that was already read, so such an event
 * waits for the next round.
 */
static void deliver(struct sideband *sideband)
{
	GPtrArray *pending = sideband->pending;
	u32 count;

	sideband->caught_up_ns = now_ns();
	for (int cpu = 0; cpu < sideband->nr_cpus; cpu++) {
		if (sideband->rings[cpu].fd >= 0)
			ring_read(sideband, &sideband->rings[cpu]);
	}
	g_ptr_array_sort(pending, compare_times);
	for (count = 0; count < pending->len; count++) {
		const struct map_event *event = pending->pdata[count];

		if (event->time_ns > sideband->caught_up_ns)
			break;
		tracker_apply(sideband->tracker, event);
	}
	if (count)
		g_ptr_array_remove_range(pending, 0, count);
}

void sideband_catch_up(struct sideband *sideband, u64 time_ns)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&sideband->lock);

	if (sideband->caught_up_ns < time_ns)
		deliver(sideband);
}

static void follow_hotplug(struct sideband *sideband)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&sideband->lock);
	struct map_event lost = { .type = MAP_EVENT_LOST };

	for (int cpu = 0; cpu < sideband->nr_cpus; cpu++) {
		struct ring *ring = &sideband->rings[cpu];

		if (ring->fd >= 0 && ring->incarnation == cpu_incarnation(cpu))
			continue;
		if (ring->fd >= 0)
			ring_read(sideband, ring);
		ring_close(sideband, ring);
		if (ring_open(sideband, cpu))
			lost.time_ns = now_ns();
	}
	if (lost.time_ns)
		g_ptr_array_add(sideband->pending, map_event_copy(&lost));
}

static void *run(void *data)
{
	struct sideband *sideband = data;
	int count = sideband->nr_cpus;
	g_autofree struct pollfd *fds = g_new0(struct pollfd, count + 1);
	u64 checked_ns = now_ns();

	block_signals();
	fds[count] = (struct pollfd){ .fd = sideband->stop_fd, .events = POLLIN };
	while (!fds[count].revents) {
		/* Only this thread changes the descriptors. */
		for (int cpu = 0; cpu < count; cpu++)
			fds[cpu] = (struct pollfd){ .fd = sideband->rings[cpu].fd,
						    .events = POLLIN };
		poll(fds, count + 1, sideband->forks ? FORKS_POLL_MS : POLL_MS);
		sideband_catch_up(sideband, UINT64_MAX);
		if (now_ns() - checked_ns > HOTPLUG_CHECK_NS) {
			follow_hotplug(sideband);
			checked_ns = now_ns();
		}
	}
	return NULL;
}

static bool start(struct sideband *sideband, GError **err)
{
	sideband->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (sideband->stop_fd < 0)
		return fail(err, "eventfd: %s", g_strerror(errno));
	for (int cpu = 0; cpu < sideband->nr_cpus; cpu++) {
		if (!ring_open(sideband, cpu) && errno != ENODEV)
			return fail(err, "perf_event_open: %s",
				    g_strerror(errno));
	}
	sideband->thread = g_thread_try_new("mappings", run, sideband, err);
	return sideband->thread;
}

struct sideband *sideband_create(struct tracker *tracker, bool forks, GError **err)
{
	struct sideband *sideband = g_new0(struct sideband, 1);

	sideband->tracker = tracker;
	sideband->forks = forks;
	sideband->nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	sideband->ring_size = MAX_RING_SIZE;
	while (sideband->ring_size > MIN_RING_SIZE &&
	       sideband->ring_size * sideband->nr_cpus > ALL_RINGS_SIZE)
		sideband->ring_size /= 2;
	g_mutex_init(&sideband->lock);
	sideband->pending = g_ptr_array_new_with_free_func(map_event_free);
	sideband->rings = g_new(struct ring, sideband->nr_cpus);
	for (int cpu = 0; cpu < sideband->nr_cpus; cpu++)
		sideband->rings[cpu].fd = -1;

	if (start(sideband, err))
		return sideband;
	sideband_destroy(sideband);
	return NULL;
}

void sideband_destroy(struct sideband *sideband)
{
	if (sideband->thread) {
		eventfd_write(sideband->stop_fd, 1);
		g_thread_join(sideband->thread);
	}
	for (int cpu = 0; cpu < sideband->nr_cpus; cpu++)
		ring_close(sideband, &sideband->rings[cpu]);
	if (sideband->stop_fd >= 0)
		close(sideband->stop_fd);
	g_free(sideband->rings);
	g_ptr_array_unref(sideband->pending);
	g_mutex_clear(&sideband->lock);
	g_free(sideband);
}
