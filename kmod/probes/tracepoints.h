/* SPDX-License-Identifier: GPL-2.0 */
/* Connects probes to the kernel's tracepoints, most of which are not exported. */
#ifndef _SS_TRACEPOINTS_H
#define _SS_TRACEPOINTS_H

#include <linux/tracepoint.h>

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

/* Looks each probe's tracepoint up by its name. */
int ss_probes_find(struct ss_probe *probes, int count);

/* Registers all of them, in order, or none. */
int ss_probes_register(const struct ss_probe *probes, int count, void *data);
/* None of them is running any more on return. */
void ss_probes_unregister(const struct ss_probe *probes, int count, void *data);

#endif
