// SPDX-License-Identifier: GPL-2.0
/*
 * Reads a perf ring buffer on each CPU. Events for each task would add to the cost of
 * each context switch of the target.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "maps/map_source.h"
#include "util/clock.h"

#define MAX_RING_SIZE (512 << 10)
#define MIN_RING_SIZE (64 << 10)
#define ALL_RINGS_SIZE (8 << 20)
/* So many rings take as long to set up as the module's kprobe does. */
#define MAX_QUICK_CPUS 16
#define HOTPLUG_CHECK_NS (NSEC_PER_SEC / 2)

struct ring {
	int fd; /* -1 while the CPU is offline. */
	struct perf_event_mmap_page *page;
	ino_t incarnation;
};

struct perf_source {
	struct map_source source;
	size_t ring_size;
	int nr_cpus;
	struct ring *rings;
	u64 checked_ns; /* When the CPUs were last checked for hotplug. */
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

static size_t mapped_size(const struct perf_source *perf)
{
	return getpagesize() + perf->ring_size;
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

static bool ring_open(struct perf_source *perf, int cpu)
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
		.wakeup_watermark = perf->ring_size / 4,
	};
	ino_t incarnation = cpu_incarnation(cpu);
	int fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1,
			 PERF_FLAG_FD_CLOEXEC);
	void *page;

	if (fd < 0)
		return false;
	page = mmap(NULL, mapped_size(perf), PROT_READ | PROT_WRITE, MAP_SHARED,
		    fd, 0);
	if (page == MAP_FAILED) {
		close(fd);
		return false;
	}
	perf->rings[cpu] = (struct ring){ fd, page, incarnation };
	return true;
}

static void ring_close(struct perf_source *perf, struct ring *ring)
{
	if (ring->fd < 0)
		return;
	munmap(ring->page, mapped_size(perf));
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
static void take_record(struct perf_source *perf, const u8 *data,
			const struct perf_event_header *record, GPtrArray *events)
{
	size_t size = record->size;
	size_t first = MIN(size, perf->ring_size - ((u8 *)record - data));
	struct map_event event = {};

	memcpy(perf->record, record, first);
	memcpy((u8 *)perf->record + first, data, size - first);
	event.time_ns = perf->record[size / sizeof(u64) - 1];
	if (decode(perf->record, &event))
		g_ptr_array_add(events, map_event_copy(&event));
}

/* The kernel also reports each thread that the machine starts. Skip those. */
static bool is_irrelevant(const struct perf_event_header *record, const u8 *end)
{
	const struct fork_record *fork = (const void *)record;

	return record->type == PERF_RECORD_EXIT ||
	       (record->type == PERF_RECORD_FORK &&
		(const u8 *)(fork + 1) <= end && fork->pid != fork->tid);
}

static void ring_read(struct perf_source *perf, struct ring *ring,
		      GPtrArray *events)
{
	const u8 *data = (u8 *)ring->page + ring->page->data_offset;
	u64 head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	u64 tail = ring->page->data_tail, size = perf->ring_size;

	while (tail < head) {
		/* Records are aligned, so a header never wraps. */
		const struct perf_event_header *record =
			(const void *)(data + (tail & (size - 1)));

		if (!is_irrelevant(record, data + size))
			take_record(perf, data, record, events);
		tail += record->size;
	}
	__atomic_store_n(&ring->page->data_tail, tail, __ATOMIC_RELEASE);
}

static void perf_read(struct map_source *source, GPtrArray *events)
{
	struct perf_source *perf =
		container_of(source, struct perf_source, source);

	for (int cpu = 0; cpu < perf->nr_cpus; cpu++) {
		if (perf->rings[cpu].fd >= 0)
			ring_read(perf, &perf->rings[cpu], events);
	}
}

static void follow_hotplug(struct perf_source *perf, GPtrArray *events)
{
	struct map_event lost = { .type = MAP_EVENT_LOST };

	for (int cpu = 0; cpu < perf->nr_cpus; cpu++) {
		struct ring *ring = &perf->rings[cpu];

		if (ring->fd >= 0 && ring->incarnation == cpu_incarnation(cpu))
			continue;
		if (ring->fd >= 0)
			ring_read(perf, ring, events);
		ring_close(perf, ring);
		if (ring_open(perf, cpu))
			lost.time_ns = now_ns();
	}
	if (lost.time_ns)
		g_ptr_array_add(events, map_event_copy(&lost));
	perf->checked_ns = now_ns();
}

static void perf_watch(struct map_source *source, GArray *fds, GPtrArray *events)
{
	struct perf_source *perf =
		container_of(source, struct perf_source, source);

	if (now_ns() - perf->checked_ns > HOTPLUG_CHECK_NS)
		follow_hotplug(perf, events);
	for (int cpu = 0; cpu < perf->nr_cpus; cpu++) {
		struct pollfd fd = { .fd = perf->rings[cpu].fd, .events = POLLIN };

		g_array_append_val(fds, fd);
	}
}

static void perf_destroy(struct map_source *source)
{
	struct perf_source *perf =
		container_of(source, struct perf_source, source);

	for (int cpu = 0; cpu < perf->nr_cpus; cpu++)
		ring_close(perf, &perf->rings[cpu]);
	g_free(perf->rings);
	g_free(perf);
}

struct map_source *perf_source_create(GError **err)
{
	struct perf_source *perf = g_new0(struct perf_source, 1);

	perf->source = (struct map_source){ .read = perf_read,
					    .watch = perf_watch,
					    .destroy = perf_destroy };
	perf->nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	perf->checked_ns = now_ns();
	perf->ring_size = MAX_RING_SIZE;
	while (perf->ring_size > MIN_RING_SIZE &&
	       perf->ring_size * perf->nr_cpus > ALL_RINGS_SIZE)
		perf->ring_size /= 2;
	perf->rings = g_new(struct ring, perf->nr_cpus);
	for (int cpu = 0; cpu < perf->nr_cpus; cpu++)
		perf->rings[cpu].fd = -1;

	for (int cpu = 0; cpu < perf->nr_cpus; cpu++) {
		if (!ring_open(perf, cpu) && errno != ENODEV) {
			fail(err, "perf_event_open: %s", g_strerror(errno));
			perf_destroy(&perf->source);
			return NULL;
		}
	}
	return &perf->source;
}

bool perf_source_is_quick_to_create(void)
{
	return sysconf(_SC_NPROCESSORS_ONLN) <= MAX_QUICK_CPUS;
}
