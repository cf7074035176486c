/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The probes of the scheduler's and the task's tracepoints: see switch.c, wakeup.c
 * and lifetime.c.
 */
#ifndef _SS_SCHED_H
#define _SS_SCHED_H

#include "compat/versions.h"
#include "probes/sampler.h"

void ss_sched_switch(void *sampler, bool preempt, struct task_struct *prev,
		     struct task_struct *next, unsigned int prev_state);
void ss_sched_waking(void *sampler, struct task_struct *task);
void ss_sched_wakeup(void *sampler, struct task_struct *task);
void ss_sched_newtask(void *sampler, struct task_struct *task,
		      ss_clone_flags_t flags);
void ss_sched_rename(void *sampler, struct task_struct *task, const char *name);
void ss_sched_cgroup_move(void *sampler, struct cgroup *to, const char *path,
			  struct task_struct *task, bool whole_process);

/* Treats the new record of current as just switched in. Interrupts are off. */
void ss_sched_adopt_current(struct ss_sampler *sampler, struct ss_thread *thread);

/* Records for other tasks that may be on a CPU are made only between these two. */
void ss_sched_begin_attach(struct ss_sampler *sampler);
void ss_sched_end_attach(struct ss_sampler *sampler);

#endif
