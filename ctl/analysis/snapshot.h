/* SPDX-License-Identifier: GPL-2.0 */
/* Groups the threads that have equal stacks at one tick. */
#ifndef SAMPCTL_ANALYSIS_SNAPSHOT_H
#define SAMPCTL_ANALYSIS_SNAPSHOT_H

#include "analysis/verdict.h"

/* Threads with equal stacks. Waiters for different locks or peers are kept apart. */
struct stack_group {
	struct stack_group_key {
		u32 state;
		u32 kernel_stack;
		u32 user_stack;
		u32 quality;
		u32 lock;
		u32 outside;
		u32 cause; /* As in root_causes.ranks. */
	} key;
	GArray *runs; /* One for each thread. */
	u32 urgency; /* The highest enum urgency of its threads. */
};

enum urgency {
	URGENCY_OUTSIDE,
	URGENCY_IDLE,
	URGENCY_UNKNOWN,
	URGENCY_BUSY,
	URGENCY_LOCKED,
	URGENCY_DEADLOCKED,
};

struct snapshot {
	const struct profile *profile;
	struct selection *sel; /* Of the one tick. */
	u64 tick;
	struct waits *waits;
	struct verdict *verdict;
	GPtrArray *ranked; /* struct stack_group, the most urgent first. */
	GPtrArray *deadlocks; /* As from deadlocks_at(). */
	u32 states[NR_STATES]; /* These count no thread outside the target. */
	u32 nr_threads;

	struct intern *stack_groups;
	bool *deadlocked; /* For each thread. */
};

struct snapshot *snapshot_create(const struct profile *profile, u64 tick);
void snapshot_destroy(struct snapshot *snapshot);
DEFINE_DESTROY(snapshot)

/* Among many programs: whether its threads just sleep, with nobody waiting for them. */
bool stack_group_is_quiet(const struct snapshot *snapshot,
			  const struct stack_group *group);

#endif
