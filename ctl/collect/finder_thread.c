// SPDX-License-Identifier: GPL-2.0
/* Runs the passes of inquiries as they fall due, a round at a time. */
#include "collect/finder_thread.h"

#include "util/clock.h"
#include "util/job.h"
#include "util/turns.h"

/* Long enough for the finders that watch disks and CPUs, as after a snapshot. */
#define LAST_DELAY_NS (700 * NSEC_PER_MSEC)
#define PATIENCE_NS (3 * NSEC_PER_SEC)
#define INTERRUPT_CHECK_NS (50 * NSEC_PER_MSEC)

/* A counted box, with a reference for the thread and one for its creator. */
struct finder_thread {
	GThread *thread;
	GMutex lock; /* Guards the rest, and is never held while a finder runs. */
	GCond changed;
	GQueue asked; /* Each has a pass to come. */
	GQueue answered;
	u64 pass_began_ns; /* 0 unless a finder is running. */
	u64 last_pass_ns; /* No pass is put off beyond this. */
	u64 cost_ns;
	bool abandoned;
};

void finder_request_destroy(struct finder_request *request)
{
	inquiry_destroy(request->inquiry);
	g_free(request);
}

static void clear(void *data)
{
	struct finder_thread *t = data;

	g_queue_clear_full(&t->asked, (GDestroyNotify)finder_request_destroy);
	g_queue_clear_full(&t->answered, (GDestroyNotify)finder_request_destroy);
	g_cond_clear(&t->changed);
	g_mutex_clear(&t->lock);
}

static void wait_until(struct finder_thread *t, u64 time_ns)
{
	if (time_ns == UINT64_MAX)
		g_cond_wait(&t->changed, &t->lock);
	else
		g_cond_wait_until(&t->changed, &t->lock,
				  (s64)(time_ns / NSEC_PER_USEC + 1));
}

static u64 next_pass_ns(const struct finder_thread *t)
{
	u64 next_ns = UINT64_MAX;

	for (const GList *item = t->asked.head; item; item = item->next) {
		const struct finder_request *request = item->data;

		next_ns = MIN(next_ns, MIN(request->next_ns, t->last_pass_ns));
	}
	return next_ns;
}

static void advance(struct finder_thread *t, struct finder_request *request,
		    struct round *round, u64 due_ns)
{
	t->pass_began_ns = now_ns();
	g_mutex_unlock(&t->lock);
	request->next_ns = inquiry_advance(request->inquiry, round, due_ns);
	turns_rest();
	g_mutex_lock(&t->lock);
	t->pass_began_ns = 0;
	t->cost_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void run_round(struct finder_thread *t)
{
	struct round *round __destroy(round) = round_create();
	u64 due_ns = now_ns();

	if (due_ns >= t->last_pass_ns)
		due_ns = UINT64_MAX;
	/* What is asked meanwhile may be newer than this round's readings. */
	for (u32 left = t->asked.length; left && !t->abandoned; left--) {
		struct finder_request *request = g_queue_peek_head(&t->asked);

		if (request->next_ns <= due_ns)
			advance(t, request, round, due_ns);
		g_queue_push_tail_link(request->next_ns ? &t->asked : &t->answered,
				       g_queue_pop_head_link(&t->asked));
	}
	g_cond_broadcast(&t->changed);
}

static void *run(void *data)
{
	struct finder_thread *t = data;

	block_signals();
	g_mutex_lock(&t->lock);
	while (!t->abandoned) {
		u64 next_ns = next_pass_ns(t);

		if (next_ns <= now_ns())
			run_round(t);
		else
			wait_until(t, next_ns);
	}
	g_mutex_unlock(&t->lock);
	g_atomic_rc_box_release_full(t, clear);
	return NULL;
}

struct finder_thread *finder_thread_create(GError **err)
{
	struct finder_thread *t = g_atomic_rc_box_new0(struct finder_thread);

	g_mutex_init(&t->lock);
	g_cond_init(&t->changed);
	t->last_pass_ns = UINT64_MAX;
	t->thread =
		g_thread_try_new("find", run, g_atomic_rc_box_acquire(t), err);
	if (t->thread)
		return t;
	g_atomic_rc_box_release(t);
	g_atomic_rc_box_release_full(t, clear);
	return NULL;
}

void finder_thread_destroy(struct finder_thread *t)
{
	bool busy;

	g_mutex_lock(&t->lock);
	t->abandoned = true;
	busy = t->pass_began_ns;
	g_cond_broadcast(&t->changed);
	g_mutex_unlock(&t->lock);
	if (busy)
		g_thread_unref(t->thread);
	else
		g_thread_join(t->thread);
	g_atomic_rc_box_release_full(t, clear);
}

void finder_thread_ask(struct finder_thread *t, GQueue *requests)
{
	if (!requests->length)
		return;
	g_mutex_lock(&t->lock);
	while (requests->length)
		g_queue_push_tail_link(&t->asked,
				       g_queue_pop_head_link(requests));
	g_cond_broadcast(&t->changed);
	g_mutex_unlock(&t->lock);
}

struct finder_request *finder_thread_answer(struct finder_thread *t)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&t->lock);

	return g_queue_pop_head(&t->answered);
}

void finder_thread_finish(struct finder_thread *t)
{
	unsigned int interruptions = job_interruptions;
	u64 deadline_ns = now_ns();

	g_mutex_lock(&t->lock);
	t->last_pass_ns = deadline_ns + LAST_DELAY_NS;
	/* A finder that got stuck long ago is not waited for at all. */
	deadline_ns = (t->pass_began_ns ?: deadline_ns) + PATIENCE_NS;
	g_cond_broadcast(&t->changed);
	while (t->asked.length && now_ns() < deadline_ns &&
	       job_interruptions == interruptions)
		wait_until(t, now_ns() + INTERRUPT_CHECK_NS);
	g_mutex_unlock(&t->lock);
}

u64 finder_thread_cost_ns(struct finder_thread *t)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&t->lock);

	return t->cost_ns;
}
