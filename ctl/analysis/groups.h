/* SPDX-License-Identifier: GPL-2.0 */
/* Sorts threads into groups that do one job. */
#ifndef SAMPCTL_ANALYSIS_GROUPS_H
#define SAMPCTL_ANALYSIS_GROUPS_H

#include <string.h>

#include "profile/tally.h"
#include "util/intern.h"

/*
 * Threads that do one job. Many programs give all their threads one name, so
 * the function in which a thread began tells jobs apart too.
 */
struct role {
	const char *stem; /* Its name, less any number at the end. */
	const char *entry; /* NULL if unknown. */
	/* These two are NULL unless the session was of unrelated processes. */
	const char *program; /* The stem of its process's name. */
	const char *cgroup;
};

static inline bool role_equal(const struct role *a, const struct role *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* The threads of a role. Idle ones are kept apart, to dilute no share. */
struct group {
	struct group_key {
		struct role role;
		u64 idle;
	} key;
	char *label; /* "worker", "worker-*" or "server (flush_loop)". */
	const char *name; /* NULL if its threads have several. */
	const char *process_name; /* The same for these two. */
	const char *cgroup;
	u32 process; /* 0 if there are several. */
	bool kernel;
	u32 nr_threads;
	u32 last_thread;
	struct tally tally;
	struct tally throttled; /* Of the runnable samples. */
	u64 awaiting; /* Samples that wait for work. */
	u64 softirq; /* Running samples in a softirq, and so not of its own work. */
};

struct groups {
	const struct selection *sel;
	GPtrArray *ranked; /* The busiest first. */
	struct tally all;
	u64 qualities[NR_STACK_QUALITIES];
	u32 nr_threads;
	u32 nr_processes; /* Kernel threads count as none. */
	u64 softirq;
	bool any_kernel;
	bool many_programs; /* Unrelated ones, as of a machine or a container. */

	struct intern *table;
	GStringChunk *stem_texts;
	const char **stems; /* For each string, once asked for. */
	const char **programs; /* The same for each process. */
	const char **entries; /* For each thread. */
	bool *idle;
	u32 *own_stacks;
	bool *softirq_stacks;
	struct {
		u32 thread;
		u32 name;
		struct group *group;
	} found; /* The last answer of groups_find(). */
};

struct groups *groups_create(const struct selection *sel);
void groups_destroy(struct groups *groups);
DEFINE_DESTROY(groups)

/* Of any thread under any name. @thread is 0 if it was never sampled. */
struct role groups_role(struct groups *groups, u32 thread, u32 name);

/* Of a selected run. */
struct group *groups_find(struct groups *groups, const struct run *run);

/* @stack, less any innermost frames that are the runtime's, or 0. */
static inline u32 groups_own_stack(const struct groups *groups, u32 stack)
{
	return groups->own_stacks[stack];
}

/* The same, less any helpers too: where the program asked for a wait. */
u32 groups_call_site(const struct groups *groups, u32 stack);

/* Whether the thread was only lending its CPU to a softirq. */
static inline bool groups_in_softirq(const struct groups *groups,
				     const struct run *run)
{
	return run->state == STATE_RUNNING &&
	       groups->softirq_stacks[run->kernel_stack];
}

/* The entry of the first thread of a process, whatever its stacks say. */
extern const char main_entry[];

/* Whether each of its threads is the first of a process. */
static inline bool group_is_main(const struct group *group)
{
	return group->key.role.entry == main_entry;
}

/* The share of the group's time, which lost samples must not dilute. */
static inline double group_share(const struct group *group, u64 samples)
{
	return share_of(samples,
			group->tally.samples - group->tally.states[STATE_LOST]);
}

/* Whether each thread spent the whole selection in one wait. */
static inline bool group_never_ran(const struct group *group)
{
	const u64 *states = group->tally.states;

	return !group->tally.trials && !states[STATE_RUNNABLE] &&
	       !states[STATE_LOST];
}

#endif
