// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the wake-ups of sampled threads. These probes run at every wake-up of the
 * machine, so each is only a test of the task's bucket, and leaves the rest to a
 * function of its own.
 */
#include "probes/cost.h"
#include "probes/sample.h"
#include "probes/sched.h"
#include "probes/timer.h"

/* In an interrupt, a tick may be waiting its turn. */
static __always_inline bool ss_wakes_fast(const struct ss_cpu *cpu,
					  const struct ss_thread *thread)
{
	return ss_is_fast_here(cpu, thread) && !in_hardirq();
}

static noinline void ss_sched_waking_slow(struct ss_sampler *sampler,
					  struct task_struct *task,
					  struct ss_thread *thread)
{
	/* A task that wakes itself does so with interrupts on. */
	if (READ_ONCE(thread->phase) != SS_BLOCKED || task == current)
		return;
	if (READ_ONCE(thread->sampled) ||
	    READ_ONCE(thread->cursor) <
		    ss_timer_read_at_wakeup(sampler, task).count)
		ss_sample_waker(sampler, thread);
}

static noinline notrace void ss_sched_waking_hashed(struct ss_sampler *sampler,
						    struct task_struct *task,
						    unsigned long bucket)
{
	struct ss_thread *thread =
		ss_bucket_find(&sampler->accounts.threads, bucket, task);

	if (thread &&
	    unlikely(!ss_wakes_fast(this_cpu_ptr(sampler->cpus), thread)))
		ss_sched_waking_slow(sampler, task, thread);
}

/*
 * The only probe of a wake-up that runs in the context of the waker. It may come
 * before the thread has left its CPU, so it changes no phase.
 */
notrace void ss_sched_waking(void *data, struct task_struct *task)
{
	struct ss_sampler *sampler = data;
	unsigned long bucket = ss_task_hash(task);

	if (unlikely(ss_bucket_is_used(&sampler->accounts.threads, bucket)))
		ss_sched_waking_hashed(sampler, task, bucket);
}

static noinline void ss_sched_woken(struct ss_sampler *sampler,
				    struct task_struct *task,
				    struct ss_thread *thread)
{
	if (task == current)
		return;
	raw_spin_lock(&thread->lock);
	if (likely(thread->phase == SS_BLOCKED)) {
		if (unlikely(ss_task_throttled(task)))
			thread->flags |= STACKSAMPLER_F_THROTTLED;
		ss_account_queue(&sampler->accounts, thread,
				 ss_timer_read_at_wakeup(sampler, task));
	}
	raw_spin_unlock(&thread->lock);
	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_LOCKING);
}

static noinline notrace void ss_sched_wakeup_hashed(struct ss_sampler *sampler,
						    struct task_struct *task,
						    unsigned long bucket)
{
	struct ss_thread *thread =
		ss_bucket_find(&sampler->accounts.threads, bucket, task);
	struct ss_cpu *cpu;

	if (!thread)
		return;
	cpu = this_cpu_ptr(sampler->cpus);
	if (unlikely(!ss_wakes_fast(cpu, thread) || ss_task_throttled(task))) {
		ss_sched_woken(sampler, task, thread);
		return;
	}
	if (likely(thread->phase == SS_BLOCKED))
		WRITE_ONCE(thread->phase, SS_QUEUED);
	cpu->transitions++;
}

notrace void ss_sched_wakeup(void *data, struct task_struct *task)
{
	struct ss_sampler *sampler = data;
	unsigned long bucket = ss_task_hash(task);

	if (unlikely(ss_bucket_is_used(&sampler->accounts.threads, bucket)))
		ss_sched_wakeup_hashed(sampler, task, bucket);
}
