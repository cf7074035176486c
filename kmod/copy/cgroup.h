/* SPDX-License-Identifier: GPL-2.0 */
/* Where a task is in the hierarchy of cgroup v2, on kernels with and without one. */
#ifndef _SS_CGROUP_H
#define _SS_CGROUP_H

#include <linux/cgroup.h>

#ifdef CONFIG_CGROUPS
static inline u64 ss_cgroup_id_of(struct task_struct *task)
{
	u64 id;

	rcu_read_lock();
	id = cgroup_id(task_dfl_cgroup(task));
	rcu_read_unlock();
	return id;
}

#define ss_cgroup_get cgroup_get_from_path
#define ss_cgroup_put cgroup_put
#else
static inline u64 ss_cgroup_id_of(struct task_struct *task)
{
	return 0;
}

static inline struct cgroup *ss_cgroup_get(const char *path)
{
	return ERR_PTR(-ENOENT);
}

static inline void ss_cgroup_put(struct cgroup *cgroup)
{
}
#endif

#endif
