// SPDX-License-Identifier: GPL-2.0
/* The worker's pass over the threads that changed, which each drain runs. */
#include <linux/sched/mm.h>
#include <linux/sched/rt.h>
#include <linux/sched/signal.h>

#include "compat/versions.h"
#include "copy/capture.h"
#include "probes/timer.h"
#include "session/freezer.h"
#include "session/sweep.h"

/* A real-time worker stalls the target, and so leaves the rest to the next drain. */
#define SS_REAL_TIME_TURN NSEC_PER_MSEC

/* Switches the worker to @mm, which may be NULL, and takes over its reference. */
static void ss_sweep_use_mm(struct ss_sweep *sweep, struct mm_struct *mm)
{
	if (sweep->mm) {
		kthread_unuse_mm(sweep->mm);
		/* If the process has exited, tearing it down is not our job. */
		mmput_async(sweep->mm);
	}
	sweep->mm = mm;
	if (mm)
		kthread_use_mm(mm);
}

enum ss_visit {
	SS_VISIT_DONE,
	SS_VISIT_AGAIN,
	SS_VISIT_FULL,
};

/* Sets @mm to the address space to switch to before trying again, if any. */
static bool ss_sweep_can_capture(struct ss_thread *thread, struct mm_struct **mm)
{
	/* Pairs with finish_task(): only then has the task left its stack. */
	if (smp_load_acquire(&thread->task->on_cpu))
		return false;

	*mm = ss_capture_mm(thread->task);
	if (*mm == current->mm)
		*mm = NULL;
	if (*mm)
		mmget(*mm);
	return !*mm;
}

/* Whether its last event is still to come, or no open run covers its next ticks. */
static bool ss_sweep_must_return(const struct ss_thread *thread)
{
	if (ss_thread_has_left(thread))
		return !thread->ended;
	return !thread->open;
}

static enum ss_visit ss_sweep_visit(struct ss_sweep *sweep,
				    struct ss_thread *thread,
				    struct mm_struct **mm)
{
	struct ss_accounts *accounts = &sweep->sampler->accounts;
	struct ss_event *event;

	/* The record may have been freed, or reused, since it was listed. */
	if (thread->phase == SS_UNUSED || thread->phase == SS_UNKNOWN)
		return SS_VISIT_DONE;
	if (thread->phase == SS_DEAD) {
		ss_account_report_exit(accounts, thread);
		return thread->phase == SS_UNUSED ? SS_VISIT_DONE : SS_VISIT_FULL;
	}
	/* It has switched since the tick, and has reported all up to then. */
	if (ss_thread_is_fast(thread)) {
		ss_thread_table_mark_changed(&accounts->threads, thread);
		return SS_VISIT_DONE;
	}

	if (ss_thread_off_cpu(thread))
		ss_account_advance(thread, sweep->start_ticks);
	/* It runs with no timer, on a CPU that is coming up or going down. */
	else if (sweep->final)
		ss_account_lose(thread, sweep->start_ticks);
	if (thread->phase == SS_QUEUED && ss_task_throttled(thread->task))
		thread->flags |= STACKSAMPLER_F_THROTTLED;
	if (ss_account_needs_capture(thread) && !ss_sweep_can_capture(thread, mm))
		return SS_VISIT_AGAIN;

	if (ss_account_needs_event(thread)) {
		bool new_wait = thread->phase == SS_BLOCKED &&
				ss_account_needs_capture(thread);

		event = ss_account_report(accounts, thread, NULL);
		if (!event)
			return SS_VISIT_FULL;
		ss_capture_end(&accounts->output, event, true);
		if (new_wait && !thread->ended)
			ss_account_report_object(accounts, thread);
	}
	if (ss_sweep_must_return(thread))
		ss_thread_table_mark_changed(&accounts->threads, thread);
	return SS_VISIT_DONE;
}

/* Returns false if the buffer is full. */
static bool ss_sweep_thread(struct ss_sweep *sweep, struct ss_thread *thread)
{
	struct ss_thread_table *table = &sweep->sampler->accounts.threads;
	enum ss_visit visit;

	do {
		struct mm_struct *mm = NULL;

		raw_spin_lock_irq(&thread->lock);
		visit = ss_sweep_visit(sweep, thread, &mm);
		if (visit == SS_VISIT_FULL)
			ss_thread_table_move(table, thread, &table->backlog);
		raw_spin_unlock_irq(&thread->lock);

		if (mm)
			ss_sweep_use_mm(sweep, mm);
		cond_resched();
	} while (visit == SS_VISIT_AGAIN);
	return visit == SS_VISIT_DONE;
}

/*
 * Returns whether the backlog is done. Each drain gives the sweep an eighth of the
 * last ring: so probes cannot starve it, and it does not make the buffer grow.
 */
static bool ss_sweep_threads(struct ss_sweep *sweep)
{
	struct ss_accounts *accounts = &sweep->sampler->accounts;
	const struct ss_ring *ring = ss_buffer_last(&accounts->output.buffer);
	u64 share_end = READ_ONCE(ring->head) + ring->size / 8;
	u64 turn_end = ktime_get_ns() + SS_REAL_TIME_TURN;
	struct ss_thread *thread;

	while (READ_ONCE(ring->head) < share_end) {
		thread = ss_thread_table_pop_backlog(&accounts->threads);
		if (!thread)
			return true;
		if (!ss_sweep_thread(sweep, thread) ||
		    (rt_task(current) && ktime_get_ns() > turn_end))
			break;
	}
	return false;
}

/* The leader may have exited, so take the memory from any thread. */
static struct mm_struct *ss_process_mm(struct pid *pid)
{
	struct task_struct *process, *task;
	struct mm_struct *mm = NULL;

	rcu_read_lock();
	process = pid_task(pid, PIDTYPE_TGID);
	if (process) {
		for_each_thread(process, task) {
			mm = get_task_mm(task);
			if (mm)
				break;
		}
	}
	rcu_read_unlock();
	return mm;
}

static void ss_sweep_words(struct ss_sweep *sweep)
{
	struct ss_watch *watch = &sweep->sampler->accounts.watch;
	struct ss_word *word;

	for (word = watch->words; word < watch->words + watch->count; word++) {
		if (READ_ONCE(word->cursor) >= sweep->start_ticks)
			continue;
		ss_sweep_use_mm(sweep, ss_process_mm(word->process));
		local_irq_disable();
		ss_watch_read(watch, word->process,
			      (struct ss_reading){
				      &this_cpu_ptr(sweep->sampler->cpus)->ticks,
				      sweep->start_ticks });
		local_irq_enable();
	}
	ss_watch_flush(watch);
}

static void ss_sweep_work(struct kthread_work *work)
{
	struct ss_sweep *sweep = container_of(work, struct ss_sweep, work);

	sweep->unfinished = !ss_sweep_threads(sweep);
	ss_sweep_words(sweep);
	ss_locks_flush(&sweep->sampler->accounts.locks);
	ss_sweep_use_mm(sweep, NULL);
}

void ss_sweep_init(struct ss_sweep *sweep, struct ss_sampler *sampler,
		   struct ss_clock *clock)
{
	sweep->sampler = sampler;
	sweep->clock = clock;
	kthread_init_work(&sweep->work, ss_sweep_work);
}

/* Returns false if a pass would find nothing new. */
static bool ss_sweep_begin(struct ss_sweep *sweep)
{
	bool final = ss_clock_stopped(sweep->clock);
	u64 ticks;

	if (final && !sweep->final)
		ss_timers_sync(sweep->sampler);
	ticks = max(ss_timers_passed(sweep->sampler), sweep->start_ticks);
	if (ticks == sweep->start_ticks && final == sweep->final)
		return false;
	sweep->final = final;
	sweep->start_ticks = ticks;
	ss_freezer_poll(&sweep->sampler->accounts, ticks);
	ss_thread_table_begin_sweep(&sweep->sampler->accounts.threads);
	return true;
}

void ss_sweep_run(struct ss_sweep *sweep)
{
	if (!sweep->unfinished && !ss_sweep_begin(sweep))
		return;
	kthread_queue_work(sweep->sampler->worker, &sweep->work);
	kthread_flush_work(&sweep->work);
}
