// SPDX-License-Identifier: GPL-2.0
/*
 * Follows threads through the scheduler. These probes run at every switch and
 * wake-up of the machine, so each returns at once for a task that is not sampled.
 * For a sampled task, it takes the fast path unless a tick has passed or
 * the task has changed its CPU.
 */
#include <linux/sched/signal.h>

#include "probes/sample.h"
#include "probes/sched.h"
#include "probes/timer.h"

/* Each of these costs about as much as so many fast paths. */
#define SS_TRANSITIONS_PER_LOCKING 2
#define SS_TRANSITIONS_PER_RECORD 12

/* For this long, the scheduler's clock is taken to keep step with ktime. */
#define SS_TASK_CLOCK_MAX_AGE (256 * NSEC_PER_USEC)

static __always_inline bool ss_is_sampler_task(struct ss_sampler *sampler,
					       struct task_struct *task)
{
	return task == sampler->worker->task || task_tgid(task) == sampler->owner;
}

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

static __always_inline void ss_sched_blocked(struct ss_cpu *cpu,
					     struct ss_thread *thread,
					     unsigned int state)
{
	WRITE_ONCE(thread->phase, SS_BLOCKED);
	WRITE_ONCE(thread->task_state, state);
	WRITE_ONCE(thread->since, ss_blocking_time(cpu));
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

static void ss_sched_queue(struct ss_sampler *sampler, struct ss_thread *thread,
			   struct ss_reading now)
{
	ss_account_update(thread, now);
	ss_account_set_phase(&sampler->accounts, thread, SS_QUEUED);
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
			ss_sched_queue(sampler, thread, now);
	} else if (!ss_is_queued_here(thread) ||
		   thread->nr_runs > STACKSAMPLER_MAX_RUNS - 3) {
		/* The thread has left this queue, or has no room for 3 more runs. */
		cpu->displaced = NULL;
	} else if (to_sampler && blocking) {
		ss_sched_queue(sampler, thread, now);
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

static noinline void ss_sched_switch_locked(struct ss_sampler *sampler,
					    bool preempt,
					    struct task_struct *prev,
					    struct task_struct *next,
					    unsigned int prev_state)
{
	struct ss_thread_table *table = &sampler->accounts.threads;
	unsigned int state = ss_blocking_state(preempt, prev, prev_state);
	struct ss_thread *out = ss_thread_table_find(table, prev);
	struct ss_thread *in = ss_thread_table_find(table, next);
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	struct ss_reading now;

	if (in || out) {
		WRITE_ONCE(cpu->watching, true);
		cpu->active = true;
		if (unlikely(!cpu->ticks.ticking))
			ss_timer_start(cpu);
	}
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

static __always_inline bool ss_is_fast_here(const struct ss_cpu *cpu,
					    const struct ss_thread *thread)
{
	return READ_ONCE(thread->epoch) == cpu->ticks.epoch;
}

/* Whether @thread needs no more than a new phase as it leaves the CPU. */
static __always_inline bool ss_sched_leaves_fast(struct ss_cpu *cpu,
						 const struct ss_thread *thread,
						 unsigned int state,
						 struct task_struct *unsampled)
{
	if (!ss_is_fast_here(cpu, thread))
		return false;
	if (state)
		return state != TASK_DEAD;
	return !ss_task_throttled(thread->task) &&
	       !(unsampled && ss_is_sampler_task(cpu->sampler, unsampled));
}

/* Either thread may be NULL. Returns false, and changes neither, if it needs a lock. */
static __always_inline bool ss_sched_switch_fast(struct ss_cpu *cpu,
						 struct ss_thread *out,
						 struct ss_thread *in,
						 struct task_struct *next,
						 unsigned int state)
{
	if (unlikely((in && !ss_is_fast_here(cpu, in)) ||
		     (out &&
		      !ss_sched_leaves_fast(cpu, out, state, in ? NULL : next))))
		return false;

	cpu->transitions += 2;
	WRITE_ONCE(cpu->running, in);
	cpu->displaced = in || state ? NULL : out;
	if (in)
		WRITE_ONCE(in->phase, SS_ON_CPU);
	if (!out)
		return true;
	out->flags = 0;
	if (state)
		ss_sched_blocked(cpu, out, state);
	else
		WRITE_ONCE(out->phase, SS_QUEUED);
	return true;
}

static noinline notrace void ss_sched_switch_threads(struct ss_sampler *sampler,
						     bool preempt,
						     struct task_struct *prev,
						     struct task_struct *next,
						     unsigned int prev_state)
{
	struct ss_thread_table *table = &sampler->accounts.threads;
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	/* Only a thread that is being attached to is not known to be running. */
	struct ss_thread *out = READ_ONCE(cpu->running) ?:
					ss_thread_table_find(table, prev);
	struct ss_thread *in = ss_thread_table_find(table, next);

	if (unlikely(!in && !out && !cpu->displaced)) {
		if (!cpu->ticks.ticking && cpu->watching)
			ss_sched_stop_watching(cpu);
		return;
	}
	if (unlikely(cpu->displaced && cpu->displaced != in) ||
	    !ss_sched_switch_fast(cpu, out, in, next,
				  ss_blocking_state(preempt, prev, prev_state)))
		ss_sched_switch_locked(sampler, preempt, prev, next, prev_state);
}

notrace void ss_sched_switch(void *data, bool preempt, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state)
{
	struct ss_sampler *sampler = data;

	if (unlikely(this_cpu_read(sampler->cpus->watching) ||
		     ss_thread_table_may_have(&sampler->accounts.threads, next)))
		ss_sched_switch_threads(sampler, preempt, prev, next, prev_state);
}

static noinline void ss_sched_waking_slow(struct ss_sampler *sampler,
					  struct ss_thread *thread,
					  struct task_struct *task)
{
	/* A task that wakes itself does so with interrupts on. */
	if (READ_ONCE(thread->phase) != SS_BLOCKED || task == current)
		return;
	if (READ_ONCE(thread->sampled) ||
	    READ_ONCE(thread->cursor) < ss_timer_read_task(sampler, task).count)
		ss_sample_waker(sampler, thread);
}

/*
 * The only probe of a wake-up that runs in the context of the waker. It may come
 * before the thread has left its CPU, so it changes no phase.
 */
notrace void ss_sched_waking(void *data, struct task_struct *task)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread;

	if (!ss_thread_table_may_have(&sampler->accounts.threads, task))
		return;
	thread = ss_thread_table_find(&sampler->accounts.threads, task);
	if (thread && unlikely(!ss_thread_is_fast(thread)))
		ss_sched_waking_slow(sampler, thread, task);
}

static noinline void ss_sched_woken(struct ss_sampler *sampler,
				    struct ss_thread *thread,
				    struct task_struct *task)
{
	raw_spin_lock(&thread->lock);
	if (likely(thread->phase == SS_BLOCKED)) {
		if (unlikely(ss_task_throttled(task)))
			thread->flags |= STACKSAMPLER_F_THROTTLED;
		ss_sched_queue(sampler, thread,
			       ss_timer_read_task(sampler, task));
	}
	raw_spin_unlock(&thread->lock);
	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_LOCKING);
}

notrace void ss_sched_wakeup(void *data, struct task_struct *task)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread;
	struct ss_cpu *cpu;

	if (!ss_thread_table_may_have(&sampler->accounts.threads, task))
		return;
	thread = ss_thread_table_find(&sampler->accounts.threads, task);
	if (!thread || task == current)
		return;
	cpu = this_cpu_ptr(sampler->cpus);
	if (unlikely(!ss_is_fast_here(cpu, thread) || ss_task_throttled(task))) {
		ss_sched_woken(sampler, thread, task);
		return;
	}
	if (likely(thread->phase == SS_BLOCKED))
		WRITE_ONCE(thread->phase, SS_QUEUED);
	cpu->transitions++;
}

static void ss_sched_add_thread(struct ss_sampler *sampler,
				struct ss_thread *thread,
				struct task_struct *task)
{
	raw_spin_lock(&thread->lock);
	/* An attach may have found the task first. */
	if (ss_thread_table_add(&sampler->accounts.threads, thread, task, false)) {
		ss_ident_read(&thread->ident, &sampler->accounts.output, task);
		ss_account_update(thread,
				  ss_timer_read(this_cpu_ptr(sampler->cpus)));
		WRITE_ONCE(thread->phase, SS_QUEUED);
		thread->attached = true;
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
		ss_account_rename(&sampler->accounts, thread, name,
				  ss_timer_read_task(sampler, task).count);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}
