/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_SCHED_H
#define _SS_SCHED_H

#include <linux/irq_work.h>
#include <linux/smp.h>

#include "compat.h"
#include "cost.h"
#include "thread.h"

/*
 * A session on one CPU. That CPU writes it, with interrupts off; attaching also
 * sets @running, under the lock of that thread. The timer reads it from afar.
 */
struct ss_cpu {
	struct ss_thread *running;
	struct ss_thread *displaced; /* Preempted by a task not sampled. */
	struct ss_cost cost;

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
	struct ss_session *session;
};

void ss_cpu_init(struct ss_cpu *cpu, struct ss_session *session);

/* Captures the thread that a tick has interrupted on this CPU. */
void ss_sched_tick(void *cpu);

/* Ends the record of a thread that will not run again. Needs its lock. */
void ss_sched_bury(struct ss_session *session, struct ss_thread *thread);

void ss_sched_switch(void *session, bool preempt, struct task_struct *prev,
		     struct task_struct *next, unsigned int prev_state);
void ss_sched_waking(void *session, struct task_struct *task);
void ss_sched_wakeup(void *session, struct task_struct *task);
void ss_sched_newtask(void *session, struct task_struct *task,
		      ss_clone_flags_t flags);
void ss_sched_rename(void *session, struct task_struct *task, const char *name);

#endif
