// SPDX-License-Identifier: GPL-2.0
/* Finds the debugger that has stopped a thread. */
#include "waits/finders/peers.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

void find_tracer(struct search *search)
{
	g_autofree char *status = proc_read("%u/status", search->question->tid);
	/* That is the id of a thread, which need not be its process's first. */
	g_autofree char *tracer = proc_read("%" PRIu64 "/status",
					    proc_number(status, "TracerPid", 10));
	g_autoptr(GArray) suspects = suspects_create();

	if (tracer)
		suspects_add(suspects, proc_number(tracer, "Tgid", 10));
	suspects_report(search, suspects,
			&(struct finder_fact){ FACT_PEER, .follow = true });
}
