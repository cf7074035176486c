/* SPDX-License-Identifier: GPL-2.0 */
/* Words for the root causes among many programs, and for the tasks that they hold up. */
#ifndef SAMPCTL_OUTPUT_CAUSE_CLAUSES_H
#define SAMPCTL_OUTPUT_CAUSE_CLAUSES_H

#include "analysis/verdict.h"
#include "output/clauses.h"

/* "37 tasks in 5 processes", "3 threads of db/7" or "curl/12". To be freed. */
char *tasks_text(const struct profile *profile, const struct task_set *set);

/* "logger x30, rsync and 2 more": the @most commonest programs, or threads of one. To be freed. */
char *programs_text(const struct profile *profile, const struct task_set *set,
		    u32 most);

/* "Idle: 37 tasks in 5 processes", and the @most commonest programs; NULL if empty. */
char *task_set_line(const struct profile *profile, const char *what,
		    const struct task_set *set, u32 most);

/* "Stuck for 40 s: 37 tasks in 5 processes wait on frozen file system /data" */
void say_root_cause(struct sentence *s, const struct verdict *verdict,
		    const struct root_cause *cause, bool first);

/* "softirqs take 0.8 of the 2 CPUs, and hard interrupts 0.1" */
void say_interrupts(struct sentence *s, struct interrupt_load load);

#endif
