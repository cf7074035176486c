// SPDX-License-Identifier: GPL-2.0
/*
 * Follows threads through the scheduler. These probes run at every switch and
 * wake-up of the machine, so each returns at once for a task that is not sampled.
 * For a sampled task, it only stores the new phase unless a tick has passed.
 */
#include <linux/sched/signal.h>

#include "probes/sample.h"
#include "probes/sched.h"

/* Making and ending a record costs about as much as this many fast paths. */
#define SS_TRANSITIONS_PER_RECORD 6

/* For this long, the scheduler's clock is taken to keep step with ktime. */
#define SS_TASK_CLOCK_MAX_AGE (256 * NSEC_PER_USEC)

static noinline void ss_sched_queue(struct ss_sampler *sampler,
				    struct ss_thread *thread)
{
	ss_account_set_phase(&sampler->accounts, thread, SS_QUEUED);
}

static bool ss_is_sampler_task(struct ss_sampler *sampler,
			       struct task_struct *task)
{
	return task == sampler->worker->task || task_tgid(task) == sampler->owner;
}

/* @unsampled is the task that takes the CPU, or NULL if that task is sampled. */
static __always_inline void ss_sched_preempted(struct ss_cpu *cpu,
					       struct ss_thread *thread,
					       struct task_struct *unsampled)
{
	WRITE_ONCE(thread->phase, SS_QUEUED);
	if (unlikely(ss_task_throttled(thread->task))) {
		thread->flags = STACKSAMPLER_F_THROTTLED;
		cpu->throttled_group = ss_task_group(thread->task);
		cpu->throttled_tick = thread->cursor;
	} else if (unsampled) {
		cpu->displaced = thread;
		if (unlikely(ss_is_sampler_task(cpu->sampler, unsampled)))
			WRITE_ONCE(thread->phase, SS_DISPLACED);
	}
}

static noinline void ss_sched_last_switch(struct ss_cpu *cpu,
					  struct ss_thread *thread)
{
	raw_spin_lock(&thread->lock);
	/* An attach that saw the task dead may have ended the record already. */
	if (thread->task == current) {
		if (ss_tick_passed(&cpu->sampler->accounts, thread))
			ss_sample_current(cpu->sampler, thread, false);
		ss_thread_exited(&cpu->sampler->accounts, thread);
	}
	WRITE_ONCE(cpu->running, NULL);
	raw_spin_unlock(&thread->lock);
}

/*
 * Reading ktime is slow, so extrapolate from the scheduler's clock, which has
 * just been read. The scheduler's clock leaves out interrupts, so it serves only
 * for short spans.
 */
static __always_inline u64 ss_blocking_time(struct ss_cpu *cpu)
{
	u64 elapsed = current->se.exec_start - cpu->task_clock;

	if (likely(elapsed < SS_TASK_CLOCK_MAX_AGE))
		return cpu->task_clock_time + elapsed;
	cpu->task_clock += elapsed;
	cpu->task_clock_time = ktime_get_mono_fast_ns();
	return cpu->task_clock_time;
}

/* @state is what the thread blocks in, or TASK_RUNNING. */
static __always_inline void ss_sched_out(struct ss_sampler *sampler,
					 struct ss_cpu *cpu,
					 struct ss_thread *thread,
					 unsigned int state,
					 struct task_struct *unsampled)
{
	raw_spin_lock(&thread->lock);
	/* The thread ran at the tick, and got here before the tick's interrupt. */
	if (ss_tick_passed(&sampler->accounts, thread))
		ss_sample_current(sampler, thread, false);

	thread->flags = 0;
	if (state) {
		WRITE_ONCE(thread->phase, SS_BLOCKED);
		thread->task_state = state;
		thread->since = ss_blocking_time(cpu);
	} else {
		ss_sched_preempted(cpu, thread, unsampled);
	}
	ss_thread_table_mark_changed(&sampler->accounts.threads, thread);
	WRITE_ONCE(cpu->running, NULL);
	raw_spin_unlock(&thread->lock);
	cpu->transitions++;
}

static __always_inline void ss_sched_in(struct ss_sampler *sampler,
					struct ss_cpu *cpu,
					struct ss_thread *thread)
{
	WRITE_ONCE(cpu->running, thread);
	raw_spin_lock(&thread->lock);
	/* Pairs with ss_clock_interrupt(). */
	smp_mb__after_spinlock();
	if (ss_spans_tick(&sampler->accounts, thread))
		ss_sample_resuming(cpu, thread);
	WRITE_ONCE(thread->phase, SS_ON_CPU);
	raw_spin_unlock(&thread->lock);
	cpu->transitions++;
}

/*
 * A preempted thread is SS_DISPLACED while the sampler has a CPU that the thread
 * would otherwise have: the sampler preempted the thread, or took over when the
 * task that did so blocked, as a kernel worker soon does. At other times the
 * thread is SS_QUEUED.
 */
static noinline void ss_sched_update_displaced(struct ss_cpu *cpu,
					       struct task_struct *next,
					       bool blocking)
{
	struct ss_sampler *sampler = cpu->sampler;
	struct ss_thread *thread = cpu->displaced;
	bool to_sampler = ss_is_sampler_task(sampler, next);

	raw_spin_lock(&thread->lock);
	if (thread->phase == SS_DISPLACED) {
		if (!to_sampler)
			ss_sched_queue(sampler, thread);
	} else if (thread->phase != SS_QUEUED ||
		   task_cpu(thread->task) != smp_processor_id() ||
		   thread->nr_runs > STACKSAMPLER_MAX_RUNS - 3) {
		/* The thread has left this queue, or has no room for 3 more runs. */
		cpu->displaced = NULL;
	} else if (to_sampler && blocking) {
		ss_account_set_phase(&sampler->accounts, thread, SS_DISPLACED);
	}
	if (thread->task == next)
		cpu->displaced = NULL;
	raw_spin_unlock(&thread->lock);
}

static noinline void ss_sched_switch_threads(struct ss_sampler *sampler,
					     bool preempt,
					     struct task_struct *prev,
					     struct task_struct *next,
					     unsigned int prev_state)
{
	struct ss_thread *out =
		ss_thread_table_find(&sampler->accounts.threads, prev);
	struct ss_thread *in =
		ss_thread_table_find(&sampler->accounts.threads, next);
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	/*
	 * A signal or a wake-up may have come since prev_state was read. If that is
	 * still under way the state is TASK_WAKING, which says nothing of the wait.
	 */
	unsigned int state = !preempt && READ_ONCE(prev->__state) ? prev_state :
								    TASK_RUNNING;

	if (unlikely(cpu->displaced))
		ss_sched_update_displaced(cpu, next, state);
	if (out && unlikely(state == TASK_DEAD))
		ss_sched_last_switch(cpu, out);
	else if (out)
		ss_sched_out(sampler, cpu, out, state, in ? NULL : next);
	if (in)
		ss_sched_in(sampler, cpu, in);
}

void ss_sched_switch(void *data, bool preempt, struct task_struct *prev,
		     struct task_struct *next, unsigned int prev_state)
{
	struct ss_sampler *sampler = data;

	if (ss_thread_table_may_have(&sampler->accounts.threads, prev) ||
	    ss_thread_table_may_have(&sampler->accounts.threads, next) ||
	    this_cpu_read(sampler->cpus->displaced))
		ss_sched_switch_threads(sampler, preempt, prev, next, prev_state);
}

/*
 * The only probe of a wake-up that runs in the context of the waker. It may come
 * before the thread has left its CPU, so it changes no phase.
 */
void ss_sched_waking(void *data, struct task_struct *task)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, task);

	/* A task that wakes itself does so with interrupts on. */
	if (thread && ss_spans_tick(&sampler->accounts, thread) &&
	    READ_ONCE(thread->phase) == SS_BLOCKED && task != current)
		ss_sample_waker(sampler, thread);
}

static noinline void ss_sched_woken(struct ss_sampler *sampler,
				    struct ss_thread *thread)
{
	raw_spin_lock(&thread->lock);
	if (likely(thread->phase == SS_BLOCKED)) {
		if (unlikely(ss_task_throttled(thread->task)))
			thread->flags |= STACKSAMPLER_F_THROTTLED;
		if (ss_spans_tick(&sampler->accounts, thread))
			ss_sched_queue(sampler, thread);
		else
			WRITE_ONCE(thread->phase, SS_QUEUED);
	}
	raw_spin_unlock(&thread->lock);
	__this_cpu_inc(sampler->cpus->transitions);
}

void ss_sched_wakeup(void *data, struct task_struct *task)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, task);

	if (thread && task != current)
		ss_sched_woken(sampler, thread);
}

static void ss_sched_add_thread(struct ss_sampler *sampler,
				struct ss_thread *thread,
				struct task_struct *task)
{
	raw_spin_lock(&thread->lock);
	/* An attach may have found the task first. */
	if (ss_thread_table_add(&sampler->accounts.threads, thread, task, false)) {
		ss_ident_read(&thread->ident, &sampler->accounts.output, task);
		ss_account_start(thread,
				 ss_ticks_count(&sampler->accounts.ticks));
		WRITE_ONCE(thread->phase, SS_QUEUED);
		ss_thread_table_mark_changed(&sampler->accounts.threads, thread);
	}
	raw_spin_unlock(&thread->lock);
}

void ss_sched_newtask(void *data, struct task_struct *task, ss_clone_flags_t flags)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, current);
	unsigned long irqs;

	if (!thread || thread->outside ||
	    !(flags & CLONE_THREAD || sampler->children))
		return;

	local_irq_save(irqs);
	thread = ss_thread_table_get_free(&sampler->accounts.threads);
	if (thread)
		ss_sched_add_thread(sampler, thread, task);
	else
		atomic64_inc(&sampler->accounts.missed_threads);
	if (ss_thread_table_low(&sampler->accounts.threads))
		ss_output_wake_worker(&sampler->accounts.output);
	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_RECORD);
	local_irq_restore(irqs);
}

void ss_sched_rename(void *data, struct task_struct *task, const char *name)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, task);
	unsigned long irqs;

	if (!thread)
		return;
	raw_spin_lock_irqsave(&thread->lock, irqs);
	/* Another thread may rename one that is dying. */
	if (thread->task == task)
		ss_account_rename(&sampler->accounts, thread, name);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}
