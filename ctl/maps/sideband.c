// SPDX-License-Identifier: GPL-2.0
/* Reads a source of events before its buffers fill, and delivers them in time order. */
#include "maps/sideband.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "maps/map_source.h"
#include "util/clock.h"

/*
 * How often the source is read when children are sampled: often enough to open
 * the files of a short-lived child. A wake-up for each event would slow every
 * exec on the machine. Without children it is enough to read the source before
 * each capture is unwound, and a source that will tell of its next event can wait too.
 */
#define FORKS_POLL_MS 25
#define POLL_MS 500

struct sideband {
	struct tracker *tracker;
	bool forks;
	int doorbell; /* Ends the thread's wait. */
	GThread *thread;

	GMutex lock;
	bool stopping;
	bool dozing; /* The thread counts on being told of the next event. */
	struct map_source *source;
	GPtrArray *pending;
	u64 caught_up_ns;
};

static int compare_times(const void *left, const void *right)
{
	const struct map_event *a = *(void *const *)left,
			       *b = *(void *const *)right;

	return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

/*
 * A source may read its buffers one after another. An event that happens meanwhile
 * may depend on a fork or exec in a buffer that was already read, so such an event
 * waits for the next round.
 */
static void deliver(struct sideband *sideband)
{
	GPtrArray *pending = sideband->pending;
	u32 count;

	sideband->caught_up_ns = now_ns();
	sideband->source->read(sideband->source, pending);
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
	/* This read has taken the event that was to wake the thread. */
	if (sideband->dozing && !sideband->source->tells_of_next) {
		sideband->dozing = false;
		eventfd_write(sideband->doorbell, 1);
	}
}

/* Drops the lock while it waits. */
static void await_events(struct sideband *sideband, GArray *fds)
{
	struct pollfd doorbell = { .fd = sideband->doorbell, .events = POLLIN };
	struct map_source *source = sideband->source;
	int timeout = sideband->forks && !source->tells_of_next ? FORKS_POLL_MS :
								  POLL_MS;
	eventfd_t rings;

	g_array_set_size(fds, 0);
	g_array_append_val(fds, doorbell);
	source->watch(source, fds, sideband->pending);
	sideband->dozing = sideband->forks && source->tells_of_next;
	g_mutex_unlock(&sideband->lock);
	poll((struct pollfd *)fds->data, fds->len, timeout);
	if (g_array_index(fds, struct pollfd, 0).revents)
		eventfd_read(sideband->doorbell, &rings);
	g_mutex_lock(&sideband->lock);
	sideband->dozing = false;
}

static void *run(void *data)
{
	g_autoptr(GArray) fds = g_array_new(false, false, sizeof(struct pollfd));
	struct sideband *sideband = data;

	block_signals();
	g_mutex_lock(&sideband->lock);
	while (!sideband->stopping) {
		deliver(sideband);
		await_events(sideband, fds);
	}
	g_mutex_unlock(&sideband->lock);
	return NULL;
}

/* The module's log costs less to keep, but arming it patches the kernel's code. */
static struct map_source *open_source(bool brief, GError **err)
{
	struct map_source *source = NULL;

	if (brief && perf_source_is_quick_to_create())
		source = perf_source_create(NULL);
	return source ?: module_source_create(NULL) ?: perf_source_create(err);
}

static bool start(struct sideband *sideband, bool brief, GError **err)
{
	sideband->doorbell = eventfd(0, EFD_CLOEXEC);
	if (sideband->doorbell < 0)
		return fail(err, "eventfd: %s", g_strerror(errno));
	sideband->source = open_source(brief, err);
	if (sideband->source)
		sideband->thread =
			g_thread_try_new("mappings", run, sideband, err);
	return sideband->thread;
}

struct sideband *sideband_create(struct tracker *tracker, bool forks,
				 bool brief, GError **err)
{
	struct sideband *sideband = g_new0(struct sideband, 1);

	sideband->tracker = tracker;
	sideband->forks = forks;
	g_mutex_init(&sideband->lock);
	sideband->pending = g_ptr_array_new_with_free_func(map_event_free);
	if (start(sideband, brief, err))
		return sideband;
	sideband_destroy(sideband);
	return NULL;
}

void sideband_destroy(struct sideband *sideband)
{
	if (sideband->thread) {
		g_mutex_lock(&sideband->lock);
		sideband->stopping = true;
		g_mutex_unlock(&sideband->lock);
		eventfd_write(sideband->doorbell, 1);
		g_thread_join(sideband->thread);
	}
	if (sideband->source)
		sideband->source->destroy(sideband->source);
	if (sideband->doorbell >= 0)
		close(sideband->doorbell);
	g_ptr_array_unref(sideband->pending);
	g_mutex_clear(&sideband->lock);
	g_free(sideband);
}
