// SPDX-License-Identifier: GPL-2.0
/* Tests a task against a session's list of processes, its cgroup or its pattern. */
#include <linux/glob.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "copy/cgroup.h"
#include "probes/targets.h"

void ss_targets_put(struct ss_targets *targets)
{
	while (targets->count)
		put_pid(targets->pids[--targets->count]);
	if (targets->cgroup)
		ss_cgroup_put(targets->cgroup);
	kfree(targets->text);
	memset(targets, 0, sizeof(*targets));
}

static bool ss_targets_list(const struct ss_targets *targets,
			    struct task_struct *task)
{
	unsigned int i;

	for (i = 0; i < targets->count; i++) {
		if (task_tgid(task) == targets->pids[i])
			return true;
	}
	return false;
}

static bool ss_name_matches(const char *pattern, const char *name)
{
	char comm[TASK_COMM_LEN];

	/* A new name has yet to be cut to size, and the present one may change. */
	strscpy(comm, name, sizeof(comm));
	return glob_match(pattern, comm);
}

bool ss_targets_match(const struct ss_targets *targets,
		      struct task_struct *task, const char *name)
{
	switch (targets->kind) {
	case SS_TARGET_ALL:
		return true;
	case SS_TARGET_CGROUP:
		return task_under_cgroup_hierarchy(task, targets->cgroup);
	case SS_TARGET_PATTERN:
		return ss_name_matches(targets->text,
				       name ?: READ_ONCE(task->group_leader)->comm);
	default:
		return ss_targets_list(targets, task);
	}
}
