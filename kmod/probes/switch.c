// SPDX-License-Identifier: GPL-2.0
/*
 * Follows threads through their switches. The probe runs at every switch of the
 * machine, so it returns at once if neither task can be sampled. For a sampled task,
 * it takes the fast path unless a tick has passed or the task has changed its CPU.
 */
#include <linux/sched/signal.h>

#include "probes/cost.h"
#include "probes/sample.h"
#include "probes/sched.h"
#include "probes/timer.h"

/* For this long, the scheduler's clock is taken to keep step with ktime. */
#define SS_TASK_CLOCK_MAX_AGE (256 * NSEC_PER_USEC)

/* The sweep keeps such a thread on its list, since no fast path would put it back. */
static void ss_sched_allow_fast_path(struct ss_cpu *cpu, struct ss_thread *thread)
{
	lockdep_assert_held(&thread->lock);
	if (cpu->ticks.ticking && thread->attached &&
	    !ss_account_needs_event(thread))
		WRITE_ONCE(thread->epoch, cpu->ticks.epoch);
	ss_thread_table_mark_changed(&cpu->sampler->accounts.threads, thread);
}

/* Another CPU may take the thread, while this one ends that phase: both must lock. */
static void ss_sched_displace(struct ss_thread *thread)
{
	WRITE_ONCE(thread->epoch, 0);
	WRITE_ONCE(thread->phase, SS_DISPLACED);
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
			ss_sched_displace(thread);
	}
}

static noinline void ss_sched_last_switch(struct ss_cpu *cpu,
					  struct ss_thread *thread,
					  struct ss_reading now)
{
	raw_spin_lock(&thread->lock);
	/* An attach that saw the task dead may have ended the record already. */
	if (thread->task == current) {
		ss_account_update(thread, now);
		if (thread->sampled)
			ss_sample_current(cpu->sampler, thread, false);
		ss_thread_exited(&cpu->sampler->accounts, thread);
	}
	WRITE_ONCE(cpu->running, NULL);
	raw_spin_unlock(&thread->lock);
}

static noinline void ss_sched_read_time(struct ss_cpu *cpu,
					struct ss_thread *thread)
{
	cpu->task_clock = current->se.exec_start;
	cpu->task_clock_time = ktime_get_mono_fast_ns();
	WRITE_ONCE(thread->since, cpu->task_clock_time);
}

/*
 * Reading ktime is slow, so extrapolate from the scheduler's clock, which has
 * just been read. The scheduler's clock leaves out interrupts, so it serves only
 * for short spans.
 */
static __always_inline void ss_sched_blocked(struct ss_cpu *cpu,
					     struct ss_thread *thread,
					     unsigned int state)
{
	u64 elapsed = current->se.exec_start - cpu->task_clock;

	WRITE_ONCE(thread->phase, SS_BLOCKED);
	WRITE_ONCE(thread->task_state, state);
	if (likely(elapsed < SS_TASK_CLOCK_MAX_AGE))
		WRITE_ONCE(thread->since, cpu->task_clock_time + elapsed);
	else
		ss_sched_read_time(cpu, thread);
}

/* @state is what the thread blocks in, or TASK_RUNNING. */
static __always_inline void
ss_sched_out(struct ss_cpu *cpu, struct ss_thread *thread, struct ss_reading now,
	     unsigned int state, struct task_struct *unsampled)
{
	raw_spin_lock(&thread->lock);
	ss_account_update(thread, now);
	/* It ran at a tick for which this CPU had no timer. */
	if (unlikely(thread->sampled))
		ss_sample_current(cpu->sampler, thread, false);

	thread->flags = 0;
	ss_sched_allow_fast_path(cpu, thread);
	if (state)
		ss_sched_blocked(cpu, thread, state);
	else
		ss_sched_preempted(cpu, thread, unsampled);
	WRITE_ONCE(cpu->running, NULL);
	raw_spin_unlock(&thread->lock);
	cpu->transitions += SS_TRANSITIONS_PER_LOCKING;
}

static __always_inline void
ss_sched_in(struct ss_cpu *cpu, struct ss_thread *thread, struct ss_reading now)
{
	raw_spin_lock(&thread->lock);
	WRITE_ONCE(cpu->running, thread);
	/* The thread was queued while another used up their group's quota. */
	if (cpu->throttled_group && thread->cursor <= cpu->throttled_tick &&
	    cpu->throttled_group == ss_task_group(thread->task))
		thread->flags |= STACKSAMPLER_F_THROTTLED;
	ss_account_update(thread, now);
	if (thread->sampled)
		ss_sample_resuming(cpu, thread);
	WRITE_ONCE(thread->phase, SS_ON_CPU);
	ss_sched_allow_fast_path(cpu, thread);
	raw_spin_unlock(&thread->lock);
	cpu->transitions += SS_TRANSITIONS_PER_LOCKING;
}

/* If so, no other CPU can change its phase while we hold the lock of this queue. */
static bool ss_is_queued_here(const struct ss_thread *thread)
{
	if (!thread->task || task_cpu(thread->task) != smp_processor_id())
		return false;
	smp_rmb(); /* It may be on its way here, from a wait. */
	if (READ_ONCE(thread->phase) != SS_QUEUED)
		return false;
	smp_rmb(); /* It may have been asleep here, and just been woken elsewhere. */
	return task_cpu(thread->task) == smp_processor_id();
}

/*
 * A preempted thread is SS_DISPLACED while the sampler has a CPU that the thread
 * would otherwise have: the sampler preempted the thread, or took over when the
 * task that did so blocked, as a kernel worker soon does. At other times the
 * thread is SS_QUEUED.
 */
static noinline void ss_sched_update_displaced(struct ss_cpu *cpu,
					       struct task_struct *next,
					       bool blocking,
					       struct ss_reading now)
{
	struct ss_sampler *sampler = cpu->sampler;
	struct ss_thread *thread = cpu->displaced;
	bool to_sampler = ss_is_sampler_task(sampler, next);

	raw_spin_lock(&thread->lock);
	if (thread->phase == SS_DISPLACED) {
		if (!to_sampler)
			ss_account_queue(&sampler->accounts, thread, now);
	} else if (!ss_is_queued_here(thread) ||
		   thread->nr_runs > STACKSAMPLER_MAX_RUNS - 3) {
		/* The thread has left this queue, or has no room for 3 more runs. */
		cpu->displaced = NULL;
	} else if (to_sampler && blocking) {
		ss_account_queue(&sampler->accounts, thread, now);
		ss_sched_displace(thread);
	}
	if (thread->task == next)
		cpu->displaced = NULL;
	raw_spin_unlock(&thread->lock);
}

/*
 * A signal or a wake-up may have come since @prev_state was read. If that is still
 * under way the task's state is TASK_WAKING, which says nothing of the wait.
 */
static __always_inline unsigned int ss_blocking_state(bool preempt,
						      struct task_struct *prev,
						      unsigned int prev_state)
{
	return !preempt && READ_ONCE(prev->__state) ? prev_state : TASK_RUNNING;
}

/* Spares the switches of other tasks a lookup, once no sampled thread comes here. */
static noinline void ss_sched_stop_watching(struct ss_cpu *cpu)
{
	/* Pairs with ss_sched_begin_attach(). */
	smp_store_mb(cpu->watching, false);
	/* Pairs with ss_sched_end_attach(), for a thread that was found running. */
	if (smp_load_acquire(&cpu->sampler->attaching) || READ_ONCE(cpu->running))
		WRITE_ONCE(cpu->watching, true);
}

void ss_sched_begin_attach(struct ss_sampler *sampler)
{
	int cpu;

	/* Pairs with ss_sched_stop_watching(): it sees this, or we undo its store. */
	smp_store_mb(sampler->attaching, true);
	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu_ptr(sampler->cpus, cpu)->watching, true);
	/* A CPU that can see a new record must be watching. */
	smp_mb();
}

void ss_sched_end_attach(struct ss_sampler *sampler)
{
	/* Pairs with ss_sched_stop_watching(). */
	smp_store_release(&sampler->attaching, false);
}

static __always_inline void ss_sched_watch(struct ss_cpu *cpu)
{
	WRITE_ONCE(cpu->watching, true);
	cpu->active = true;
	if (unlikely(!cpu->ticks.ticking))
		ss_timer_start(cpu);
}

void ss_sched_adopt_current(struct ss_sampler *sampler, struct ss_thread *thread)
{
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);

	ss_sched_watch(cpu);
	ss_sched_in(cpu, thread, ss_timer_read(cpu));
}

static noinline void ss_sched_switch_locked(struct ss_sampler *sampler,
					    unsigned int state,
					    struct task_struct *prev,
					    struct task_struct *next)
{
	struct ss_thread_table *table = &sampler->accounts.threads;
	struct ss_thread *out = ss_thread_table_find(table, prev);
	struct ss_thread *in = ss_thread_table_find(table, next);
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	struct ss_reading now;

	if (in || out)
		ss_sched_watch(cpu);
	now = ss_timer_read(cpu);

	if (unlikely(cpu->displaced))
		ss_sched_update_displaced(cpu, next, state, now);
	if (out && unlikely(state == TASK_DEAD))
		ss_sched_last_switch(cpu, out, now);
	else if (out)
		ss_sched_out(cpu, out, now, state, in ? NULL : next);
	if (in)
		ss_sched_in(cpu, in, now);
}

/* Whether a preemption needs no more than a new phase. */
static __always_inline bool ss_is_plain_preemption(struct ss_sampler *sampler,
						   struct task_struct *prev,
						   struct task_struct *next,
						   bool sampled)
{
	return !ss_task_throttled(prev) &&
	       (sampled || !ss_is_sampler_task(sampler, next));
}

static __always_inline void
ss_sched_switch_from_thread(struct ss_cpu *cpu, struct ss_sampler *sampler,
			    struct ss_thread *out, unsigned int state,
			    struct task_struct *prev, struct task_struct *next)
{
	struct ss_thread *in =
		ss_thread_table_find(&sampler->accounts.threads, next);

	if (unlikely(cpu->displaced || !ss_is_fast_here(cpu, out) ||
		     (in && !ss_is_fast_here(cpu, in)) || state == TASK_DEAD ||
		     (!state &&
		      !ss_is_plain_preemption(sampler, prev, next, in)))) {
		ss_sched_switch_locked(sampler, state, prev, next);
		return;
	}
	cpu->transitions += 2;
	WRITE_ONCE(cpu->running, in);
	if (in)
		WRITE_ONCE(in->phase, SS_ON_CPU);
	else if (!state)
		cpu->displaced = out;
	out->flags = 0;
	if (state)
		ss_sched_blocked(cpu, out, state);
	else
		WRITE_ONCE(out->phase, SS_QUEUED);
}

/* @prev has a record only if it is just being attached to. */
static noinline notrace void
ss_sched_switch_from_other(struct ss_sampler *sampler, unsigned int state,
			   struct task_struct *prev, struct task_struct *next)
{
	struct ss_thread_table *table = &sampler->accounts.threads;
	struct ss_thread *in = ss_thread_table_find(table, next);
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);

	if (unlikely((cpu->displaced && cpu->displaced != in) ||
		     (in && !ss_is_fast_here(cpu, in)) ||
		     ss_thread_table_find(table, prev))) {
		ss_sched_switch_locked(sampler, state, prev, next);
	} else if (in) {
		cpu->transitions++;
		cpu->displaced = NULL;
		WRITE_ONCE(cpu->running, in);
		WRITE_ONCE(in->phase, SS_ON_CPU);
	} else if (!cpu->ticks.ticking && cpu->watching) {
		ss_sched_stop_watching(cpu);
	}
}

static noinline notrace void ss_sched_switch_watched(struct ss_sampler *sampler,
						     bool preempt,
						     struct task_struct *prev,
						     struct task_struct *next,
						     unsigned int prev_state)
{
	unsigned int state = ss_blocking_state(preempt, prev, prev_state);
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	struct ss_thread *out = READ_ONCE(cpu->running);

	if (out)
		ss_sched_switch_from_thread(cpu, sampler, out, state, prev, next);
	else
		ss_sched_switch_from_other(sampler, state, prev, next);
}

notrace void ss_sched_switch(void *data, bool preempt, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state)
{
	struct ss_sampler *sampler = data;

	if (unlikely(this_cpu_read(sampler->cpus->watching) ||
		     ss_bucket_is_used(&sampler->accounts.threads,
				       ss_task_hash(next))))
		ss_sched_switch_watched(sampler, preempt, prev, next, prev_state);
}
