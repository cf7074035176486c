// SPDX-License-Identifier: GPL-2.0
/* Drains the module into a bounded queue of batches of events. */
#include "collect/drainer.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "collect/catch_up.h"
#include "collect/loss_cause.h"
#include "collect/pacer.h"
#include "collect/watch_policy.h"
#include "util/clock.h"
#include "util/job.h"

#define DRAIN_INTERVAL_MS 100
/* Past these, events are left to the module, which counts what it cannot keep. */
#define MAX_QUEUED_BYTES (256 << 20)
#define MAX_SHARE_OF_RAM 8
/* With this much to take, the main thread is behind. */
#define BEHIND_BYTES (4 << 20)
/* Buffers are used again, to save page faults, for as long as drains are this large. */
#define LEAST_SPARE (256 << 10)
#define MAX_SPARES 16

struct drainer {
	struct transport *transport;
	struct watch_policy *policy;
	u32 id;
	u32 hz;
	u32 threads; /* Of the target, at the start. */
	size_t max_queued_bytes;
	u32 recent_size; /* Of the largest drain, less an eighth for each since. */
	GThread *thread;
	struct loss_causes loss_causes;
	bool was_behind; /* Since the last drain. */

	/* The rest is shared, and @doorbell tells the thread to look at it. */
	int doorbell;
	GAsyncQueue *batches;
	GAsyncQueue *spares;
	GAsyncQueue *to_follow;
	atomic_size_t queued_bytes;
	struct catch_up catch_up;
	struct pacer pacer;
	atomic_bool stopping;
	atomic_bool abandoned;
};

void batch_destroy(struct batch *batch)
{
	g_ptr_array_unref(batch->events);
	if (g_async_queue_length(batch->spares) < MAX_SPARES)
		g_async_queue_push_front(batch->spares, batch->replies);
	else
		g_byte_array_unref(batch->replies);
	g_clear_error(&batch->error);
	g_free(batch);
}

static void ring(struct drainer *drainer)
{
	eventfd_write(drainer->doorbell, 1);
}

static void steer(struct drainer *drainer, struct batch *batch)
{
	void *tid;

	for (u32 i = 0; i < batch->events->len; i++)
		watch_policy_observe(drainer->policy, batch->events->pdata[i]);
	while ((tid = g_async_queue_try_pop(drainer->to_follow)))
		watch_policy_follow(drainer->policy, GPOINTER_TO_UINT(tid));
	if (!batch->error && batch->status.state < STACKSAMPLER_SESSION_STOPPED)
		watch_policy_apply(drainer->policy, drainer->transport,
				   batch->status.time_ns);
}

static GByteArray *next_buffer(struct drainer *drainer)
{
	GByteArray *spare = g_async_queue_try_pop(drainer->spares);

	if (drainer->recent_size >= LEAST_SPARE)
		return spare ?:
			       catch_up_buffer(&drainer->catch_up,
					       3 * drainer->recent_size);
	g_clear_pointer(&spare, g_byte_array_unref);
	return g_byte_array_sized_new(2 * drainer->recent_size);
}

static void keep_replies(struct drainer *drainer, struct batch *batch)
{
	u32 size = transport_replies(drainer->transport)->len;

	drainer->recent_size = MAX(size, drainer->recent_size / 8 * 7);
	if (drainer->queued_bytes + size >= BEHIND_BYTES)
		catch_up_begin(&drainer->catch_up);
	batch->spares = drainer->spares;
	batch->replies =
		transport_swap_replies(drainer->transport, next_buffer(drainer));
	batch->size = sizeof(*batch) + size +
		      batch->events->len * sizeof(struct event);
}

static void explain_losses(struct drainer *drainer, struct batch *batch)
{
	struct drain_facts facts = {
		.size = batch->replies->len,
		.cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID),
		.was_behind = drainer->was_behind,
	};

	if (!batch->error)
		loss_causes_update(&drainer->loss_causes, &batch->status, &facts);
	batch->loss_causes = drainer->loss_causes.seen;
	drainer->was_behind = false;
}

static double queue_fill(const struct drainer *drainer)
{
	return (double)drainer->queued_bytes / (double)drainer->max_queued_bytes;
}

/* Returns the milliseconds until the next drain, or -1 after the last. */
static int drain(struct drainer *drainer)
{
	struct batch *batch = g_new0(struct batch, 1);
	int delay;

	pacer_drain_begin(&drainer->pacer);
	batch->events = g_ptr_array_new_with_free_func(g_free);
	if (!session_drain(drainer->transport, batch->events, &batch->status,
			   &batch->error) ||
	    batch->status.state == STACKSAMPLER_SESSION_ENDED)
		delay = -1;
	else
		delay = batch->status.more ? 0 : DRAIN_INTERVAL_MS;

	batch->cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	keep_replies(drainer, batch);
	explain_losses(drainer, batch);
	steer(drainer, batch);
	drainer->queued_bytes += batch->size;
	drainer->was_behind = pacer_drain_end(&drainer->pacer, drainer->transport,
					      &batch->status, batch->events->len,
					      queue_fill(drainer));
	g_async_queue_push(drainer->batches, batch);
	return delay;
}

/* Returns false once nobody will take another batch. */
static bool await_turn(struct drainer *drainer, int delay)
{
	struct pollfd fds[] = {
		{ .fd = drainer->doorbell, .events = POLLIN },
		{ .fd = transport_fd(drainer->transport), .events = POLLIN },
	};
	bool full = false;
	eventfd_t rings;

	do {
		if (poll(fds, full ? 1 : 2, full ? -1 : delay) > 0 &&
		    fds[0].revents)
			eventfd_read(drainer->doorbell, &rings);
		if (atomic_exchange(&drainer->stopping, false))
			session_control(drainer->transport,
					STACKSAMPLER_CMD_STOP, drainer->id, NULL);
		full = drainer->queued_bytes > drainer->max_queued_bytes;
		drainer->was_behind |= full;
	} while (full && !drainer->abandoned);
	return !drainer->abandoned;
}

static void *run(void *data)
{
	struct drainer *drainer = data;
	/* Holders are watched only from the first drain on, so it comes early. */
	int delay =
		MIN((1000 + drainer->hz - 1) / drainer->hz, DRAIN_INTERVAL_MS);

	block_signals();
	pacer_start(&drainer->pacer, drainer->hz, drainer->threads);
	while (delay >= 0 && await_turn(drainer, delay))
		delay = drain(drainer);
	pacer_stop();
	return NULL;
}

struct drainer *drainer_create(struct transport *transport,
			       const struct session_status *status,
			       int main_nice, GError **err)
{
	int doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	struct drainer *drainer;

	if (doorbell < 0) {
		fail(err, "cannot make an eventfd: %m");
		return NULL;
	}
	drainer = g_new0(struct drainer, 1);
	drainer->transport = transport;
	drainer->policy = watch_policy_create();
	drainer->id = status->id;
	drainer->hz = status->hz;
	drainer->threads = status->threads;
	drainer->max_queued_bytes =
		MIN(sysconf(_SC_PHYS_PAGES) / MAX_SHARE_OF_RAM * getpagesize(),
		    MAX_QUEUED_BYTES);
	catch_up_init(&drainer->catch_up, main_nice);
	drainer->doorbell = doorbell;
	drainer->spares =
		g_async_queue_new_full((GDestroyNotify)g_byte_array_unref);
	drainer->batches = g_async_queue_new_full((GDestroyNotify)batch_destroy);
	drainer->to_follow = g_async_queue_new();
	drainer->thread = g_thread_try_new("drain", run, drainer, err);
	if (!drainer->thread)
		g_clear_pointer(&drainer, drainer_destroy);
	return drainer;
}

void drainer_destroy(struct drainer *drainer)
{
	drainer->abandoned = true;
	ring(drainer);
	if (drainer->thread)
		g_thread_join(drainer->thread);
	catch_up_end(&drainer->catch_up);
	g_async_queue_unref(drainer->to_follow);
	g_async_queue_unref(drainer->batches);
	g_async_queue_unref(drainer->spares);
	close(drainer->doorbell);
	watch_policy_destroy(drainer->policy);
	g_free(drainer);
}

struct batch *drainer_next(struct drainer *drainer)
{
	struct batch *batch;

	pacer_collect_end(&drainer->pacer);
	if (!drainer_has_next(drainer))
		catch_up_end(&drainer->catch_up);
	batch = g_async_queue_pop(drainer->batches);
	pacer_collect_begin(&drainer->pacer, batch->events->len,
			    queue_fill(drainer));
	if (atomic_fetch_sub(&drainer->queued_bytes, batch->size) >
	    drainer->max_queued_bytes)
		ring(drainer);
	return batch;
}

bool drainer_has_next(struct drainer *drainer)
{
	return g_async_queue_length(drainer->batches) > 0;
}

void drainer_stop(struct drainer *drainer)
{
	drainer->stopping = true;
	ring(drainer);
}

void drainer_follow(struct drainer *drainer, u32 tid)
{
	g_async_queue_push(drainer->to_follow, GUINT_TO_POINTER(tid));
}

void drainer_hurry(struct drainer *drainer)
{
	ring(drainer);
}
