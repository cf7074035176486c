// SPDX-License-Identifier: GPL-2.0
/* Looks tracepoints up by name, and registers a table of probes on them. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "probes/tracepoints.h"

static void __init ss_probe_match(struct tracepoint *tracepoint, void *data)
{
	struct ss_probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

int __init ss_probes_find(struct ss_probe *probes, int count)
{
	int i;

	for (i = 0; i < count; i++) {
		for_each_kernel_tracepoint(ss_probe_match, &probes[i]);
		if (!probes[i].tracepoint) {
			pr_err("this kernel has no %s tracepoint\n",
			       probes[i].name);
			return -ENOENT;
		}
	}
	return 0;
}

int ss_probes_register(const struct ss_probe *probes, int count, void *data)
{
	int i, err;

	for (i = 0; i < count; i++) {
		err = tracepoint_probe_register(probes[i].tracepoint,
						probes[i].fn, data);
		if (err) {
			ss_probes_unregister(probes, i, data);
			return err;
		}
	}
	return 0;
}

void ss_probes_unregister(const struct ss_probe *probes, int count, void *data)
{
	while (count--)
		tracepoint_probe_unregister(probes[count].tracepoint,
					    probes[count].fn, data);
	tracepoint_synchronize_unregister();
}
