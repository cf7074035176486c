// SPDX-License-Identifier: GPL-2.0
/* Looks the tracepoints up by name, and registers the probes on them. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cgroup.h>
#include <linux/tracepoint.h>
#include <trace/events/cgroup.h>
#include <trace/events/lock.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "probes/contention.h"
#include "probes/sched.h"
#include "probes/tracepoints.h"

struct ss_probe {
	const char *name;
	void *fn;
	struct tracepoint *tracepoint;
};

/* The check is compiled, not called. It fails if a tracepoint's arguments change. */
#define SS_CHECKED(name, fn) \
	__builtin_choose_expr(1, fn, check_trace_callback_type_##name(fn))
#define SS_PROBE(event, probe)                                 \
	{                                                      \
		.name = #event, .fn = SS_CHECKED(event, probe) \
	}

static struct ss_probe ss_probes[] __ro_after_init = {
#ifdef CONFIG_CGROUPS
	SS_PROBE(cgroup_attach_task, ss_sched_cgroup_move),
#endif
	SS_PROBE(contention_end, ss_contention_end),
	SS_PROBE(contention_begin, ss_contention_begin),
	SS_PROBE(task_rename, ss_sched_rename),
	SS_PROBE(task_newtask, ss_sched_newtask),
	SS_PROBE(sched_waking, ss_sched_waking),
	SS_PROBE(sched_wakeup, ss_sched_wakeup),
	SS_PROBE(sched_switch, ss_sched_switch),
};

static void __init ss_tracepoints_match(struct tracepoint *tracepoint,
					void *unused)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(ss_probes); i++) {
		if (!strcmp(tracepoint->name, ss_probes[i].name))
			ss_probes[i].tracepoint = tracepoint;
	}
}

int __init ss_tracepoints_init(void)
{
	int i;

	for_each_kernel_tracepoint(ss_tracepoints_match, NULL);
	for (i = 0; i < ARRAY_SIZE(ss_probes); i++) {
		if (!ss_probes[i].tracepoint) {
			pr_err("this kernel has no %s tracepoint\n",
			       ss_probes[i].name);
			return -ENOENT;
		}
	}
	return 0;
}

static bool ss_probe_is_needed(const struct ss_sampler *sampler, int index)
{
	return ss_probes[index].fn != ss_sched_cgroup_move ||
	       sampler->targets.kind == SS_TARGET_CGROUP;
}

static void ss_tracepoints_remove(struct ss_sampler *sampler, int count)
{
	while (count--) {
		if (ss_probe_is_needed(sampler, count))
			tracepoint_probe_unregister(ss_probes[count].tracepoint,
						    ss_probes[count].fn, sampler);
	}
	tracepoint_synchronize_unregister();
}

/* The session has no thread yet, so no probe acts before all are in place. */
int ss_tracepoints_register(struct ss_sampler *sampler)
{
	int i, err;

	for (i = 0; i < ARRAY_SIZE(ss_probes); i++) {
		if (!ss_probe_is_needed(sampler, i))
			continue;
		err = tracepoint_probe_register(ss_probes[i].tracepoint,
						ss_probes[i].fn, sampler);
		if (err) {
			ss_tracepoints_remove(sampler, i);
			return err;
		}
	}
	WRITE_ONCE(sampler->admitting, true);
	return 0;
}

void ss_tracepoints_unregister(struct ss_sampler *sampler)
{
	WRITE_ONCE(sampler->admitting, false);
	ss_tracepoints_remove(sampler, ARRAY_SIZE(ss_probes));
}
