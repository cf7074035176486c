// SPDX-License-Identifier: GPL-2.0
/* Which probe of a session goes on which tracepoint. */
#include <linux/cgroup.h>
#include <trace/events/cgroup.h>
#include <trace/events/lock.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "probes/contention.h"
#include "probes/sched.h"
#include "probes/tracepoints.h"
#include "session/hooks.h"

static struct ss_probe ss_hooks[] __ro_after_init = {
	SS_PROBE(contention_end, ss_contention_end),
	SS_PROBE(contention_begin, ss_contention_begin),
	SS_PROBE(task_rename, ss_sched_rename),
	SS_PROBE(task_newtask, ss_sched_newtask),
	SS_PROBE(sched_waking, ss_sched_waking),
	SS_PROBE(sched_wakeup, ss_sched_wakeup),
	SS_PROBE(sched_switch, ss_sched_switch),
#ifdef CONFIG_CGROUPS
	/* Last, as only the session of a cgroup needs it. */
	SS_PROBE(cgroup_attach_task, ss_sched_cgroup_move),
#endif
};

static int ss_hooks_needed(const struct ss_sampler *sampler)
{
	return ARRAY_SIZE(ss_hooks) - (IS_ENABLED(CONFIG_CGROUPS) &&
				       sampler->targets.kind != SS_TARGET_CGROUP);
}

int __init ss_hooks_init(void)
{
	return ss_probes_find(ss_hooks, ARRAY_SIZE(ss_hooks));
}

/* The session has no thread yet, so no probe acts before all are in place. */
int ss_hooks_register(struct ss_sampler *sampler)
{
	int err = ss_probes_register(ss_hooks, ss_hooks_needed(sampler), sampler);

	WRITE_ONCE(sampler->admitting, !err);
	return err;
}

void ss_hooks_unregister(struct ss_sampler *sampler)
{
	WRITE_ONCE(sampler->admitting, false);
	ss_probes_unregister(ss_hooks, ss_hooks_needed(sampler), sampler);
}
