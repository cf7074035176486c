/* SPDX-License-Identifier: GPL-2.0 */
/* The state that the probes and the clock of one session share. */
#ifndef _SS_SAMPLER_H
#define _SS_SAMPLER_H

#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/smp.h>

#include "account/account.h"
#include "copy/call_site.h"

/*
 * The state of one CPU. That CPU writes it, with interrupts off; attaching also
 * sets @running, under the lock of that thread. The timer and the sweep read it
 * from any CPU.
 */
struct ss_cpu {
	struct ss_thread *running;
	struct ss_thread *displaced; /* Preempted by a task not sampled. */
	unsigned int in_fast_path;

	/* The cost on this CPU. */
	u64 spent; /* In nanoseconds. */
	u64 transitions; /* Passes through a fast path: too short to time. */

	/* The scheduler's clock for tasks at some recent time, and that time. */
	u64 task_clock;
	u64 task_clock_time;

	/* The group that last ran out of quota here, and when. */
	const void *throttled_group;
	u64 throttled_tick;

	/* A capture that waits for the memory of @resumed_task to be mapped. */
	struct ss_event *resumed;
	struct task_struct *resumed_task;
	struct irq_work resume_work;

	call_single_data_t tick_call;
	struct ss_sampler *sampler;

	/* The latest waker here, and when it was captured; 0 if it was not. */
	u64 waker_time;
	struct ss_call_site waker;
};

/* All but @accounts and what @cpus points to is constant once probes run. */
struct ss_sampler {
	struct ss_accounts accounts;
	struct ss_cpu __percpu *cpus;
	struct kthread_worker *worker;
	struct pid *owner; /* The process that started the session. */
	bool children; /* New processes are sampled too, not only new threads. */
	u64 transition_ps; /* The cost of one pass through a fast path. */
};

#endif
