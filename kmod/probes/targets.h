/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks a session was asked to sample. */
#ifndef _SS_TARGETS_H
#define _SS_TARGETS_H

#include <linux/sched.h>
#include <linux/stacksampler.h>

enum ss_target_kind {
	SS_TARGET_PROCESSES,
	SS_TARGET_ALL,
	SS_TARGET_CGROUP,
	SS_TARGET_PATTERN,
};

/* It owns what it points to, and is constant once the session exists. */
struct ss_targets {
	enum ss_target_kind kind;
	bool children; /* Their descendants are sampled too. */
	unsigned int count;
	struct pid *pids[STACKSAMPLER_MAX_TARGETS];
	struct cgroup *cgroup;
	char *text; /* The path of @cgroup, or the pattern. */
};

/* Leaves @targets empty. */
void ss_targets_put(struct ss_targets *targets);

/*
 * Whether @task is a target in its own right, if its process is called @name. NULL
 * stands for the name that it has. Needs the RCU read lock.
 */
bool ss_targets_match(const struct ss_targets *targets,
		      struct task_struct *task, const char *name);

/* Whether a live task can stop being a target. */
static inline bool ss_targets_can_leave(const struct ss_targets *targets)
{
	return (targets->kind == SS_TARGET_CGROUP ||
		targets->kind == SS_TARGET_PATTERN) &&
	       !targets->children;
}

#endif
