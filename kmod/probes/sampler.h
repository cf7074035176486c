/* SPDX-License-Identifier: GPL-2.0 */
/* The state that the probes and the timers of one session share. */
#ifndef _SS_SAMPLER_H
#define _SS_SAMPLER_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/sched/signal.h>

#include "account/account.h"
#include "copy/call_site.h"
#include "probes/schedule.h"
#include "probes/targets.h"

/*
 * The state of one CPU. That CPU writes it, with interrupts off; attaching also
 * sets @watching and, under the lock of that thread, @running.
 */
struct ss_cpu {
	/* All that a fast path writes, in one cache line. */
	struct ss_thread *running;
	struct ss_thread *displaced; /* Preempted by a task not sampled. */
	u64 transitions; /* Passes through a fast path: too short to time. */
	/* The scheduler's clock for tasks at some recent time, and that time. */
	u64 task_clock;
	u64 task_clock_time;

	u64 spent; /* The cost on this CPU, in nanoseconds. */
	bool watching; /* A switch here may concern the task that leaves. */
	bool active; /* A sampled thread has switched since the last tick. */

	/* What other CPUs read as they wake a thread here. A tick writes it. */
	struct ss_sampler *sampler ____cacheline_aligned;
	u64 lateness; /* How late the timer was when it last found a thread running. */
	u64 expected; /* When it fires next, if it is as late as that. */
	struct ss_ticks ticks;

	struct hrtimer timer;
	u64 planned; /* The tick that @timer is set for. */
	u64 late_ticks;
	u64 shed_ticks;

	/* The group that last ran out of quota here, and when. */
	const void *throttled_group;
	u64 throttled_tick;

	/* A capture that waits for the memory of @resumed_task to be mapped. */
	struct ss_event *resumed;
	struct task_struct *resumed_task;
	struct ss_reading resumed_at;
	struct irq_work resume_work;

	/* The latest waker here, and when it was captured; 0 if it was not. */
	u64 waker_time;
	u64 waker_stamp;
	struct ss_call_site waker;
};

/* Whether the probes of this CPU, which is @cpu, may take the fast path. */
static __always_inline bool ss_is_fast_here(const struct ss_cpu *cpu,
					    const struct ss_thread *thread)
{
	return READ_ONCE(thread->epoch) == cpu->ticks.epoch;
}

/* What follows @accounts changes only by a command, apart from @scans_due. */
struct ss_sampler {
	struct ss_accounts accounts;
	struct ss_schedule schedule ____cacheline_aligned;
	struct ss_cpu __percpu *cpus;
	struct kthread_worker *worker;
	struct pid *owner; /* The process that started the session. */
	bool attaching; /* A task may be on a CPU that does not know of its record. */
	bool admitting; /* All probes are in place, so they may make records. */
	u64 transition_ps; /* The cost of one pass through a fast path. */
	struct hlist_node hotplug;
	struct ss_targets targets;
	atomic_t scans_due; /* So many drains are to check who is a target. */
};

static __always_inline bool ss_is_sampler_task(const struct ss_sampler *sampler,
					       struct task_struct *task)
{
	return task == sampler->worker->task || task_tgid(task) == sampler->owner;
}

/* Whether the session has no thread left, and can get none. */
static inline bool ss_targets_are_gone(const struct ss_sampler *sampler)
{
	return sampler->targets.kind == SS_TARGET_PROCESSES &&
	       !READ_ONCE(sampler->accounts.threads.nr_targets);
}

/* The owner opens files in child processes, which send no signal when they exit. */
static inline bool ss_is_owners_helper(const struct ss_sampler *sampler,
				       struct task_struct *task)
{
	bool is_child;

	if (task->exit_signal)
		return false;
	rcu_read_lock();
	is_child = task_tgid(rcu_dereference(task->real_parent)) ==
		   sampler->owner;
	rcu_read_unlock();
	return is_child;
}

/* Whether all CPUs are shedding ticks, and not just one that is over its budget. */
static inline bool ss_all_are_shedding(const struct ss_sampler *sampler)
{
	return READ_ONCE(sampler->schedule.stride) > 1 ||
	       ss_output_congested(&sampler->accounts.output);
}

/* As ss_targets_match(), less the sampler itself and the tasks that it cannot name. */
static inline bool ss_is_wanted(const struct ss_sampler *sampler,
				struct task_struct *task, const char *name)
{
	if (!ss_targets_match(&sampler->targets, task, name))
		return false;
	return sampler->targets.kind == SS_TARGET_PROCESSES ||
	       (!ss_is_sampler_task(sampler, task) &&
		!ss_is_owners_helper(sampler, task) &&
		task_pid_nr_ns(task, sampler->accounts.output.pid_ns));
}

#endif
