/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What holds up the tasks of many unrelated programs, grouped by the roots of their
 * chains. docs/whole-machine.md gives the rules.
 */
#ifndef SAMPCTL_ANALYSIS_ROOT_CAUSES_H
#define SAMPCTL_ANALYSIS_ROOT_CAUSES_H

#include "analysis/critical.h"
#include "analysis/task_set.h"
#include "analysis/waits.h"

enum root_cause_kind {
	CAUSE_THREAD, /* One thread, or the threads of one role. */
	CAUSE_DEVICE,
	CAUSE_LIMIT,
	CAUSE_WAIT, /* One kind of wait, with nothing known behind it. */
	CAUSE_CPU,
	NR_ROOT_CAUSE_KINDS,
};

/* The higher, the earlier in the verdict. */
enum severity {
	SEVERITY_NONE, /* Any machine has such waits. */
	SEVERITY_MINOR, /* Slight, or as likely intended: a stopped job, a pager. */
	SEVERITY_SLOW,
	SEVERITY_STUCK,
};

struct root_cause {
	struct root_cause_key {
		u32 kind;
		u32 wait_kind;
		u32 process;
		u32 resource; /* Or a thread's id, a volume, or a limit's name. */
		const char *name;
		struct role role;
	} key;
	enum root_cause_kind kind;
	enum severity severity;
	struct task_set tasks; /* For CAUSE_THREAD, less the root itself if others wait. */
	u64 age_ns; /* Of the oldest wait that had not ended, or 0. */
	bool old; /* That wait began before the session. */

	/* The longest of its waits, and where that leads. */
	struct run waiter;
	const struct wait *wait; /* NULL for CAUSE_CPU. */
	u64 tick;
	struct critical_root root;
	const struct fact_record *device;
	bool mixed; /* The roots are in several kinds of wait. */

	/* The rest is private. */
	struct task_set direct; /* Those that are their own root. */
	u64 stuck_samples;
	u64 longest_ns;
};

/* Who has most of the CPUs for which the tasks of CAUSE_CPU queue. */
struct cpu_rival {
	const struct group *group; /* NULL if nobody that was sampled has much. */
	double share;
	u32 nr_cpus;
	u32 first_cpu;
};

struct root_causes {
	GPtrArray *ranked; /* Those with a severity, the worst and largest first. */
	GPtrArray *active; /* The groups that are part of a cause, or use a CPU. */
	struct cpu_rival rival;
	struct task_set idle;
	struct task_set unexplained; /* Their waits may be for work, or not. */
	u32 *ranks; /* For each thread: from 1, the first cause that it is part of. */
	struct intern *table;
};

struct root_causes *root_causes_create(const struct waits *waits);
void root_causes_destroy(struct root_causes *causes);

/* The last edge of the chain of a cause that has hops, and the run that it is from. */
struct edge root_cause_last_edge(const struct selection *sel,
				 const struct root_cause *cause,
				 struct run *from);

#endif
