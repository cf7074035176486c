// SPDX-License-Identifier: GPL-2.0
/* Follows holders at one tick until a thread comes up twice. */
#include "analysis/deadlock.h"

#include "analysis/graph.h"
#include "profile/timeline.h"

/* The thread that holds what @thread waits for in @run, or 0. */
static u32 blocker_of(struct graph *graph, u32 thread, u64 tick, struct run *run)
{
	const struct profile *p = graph->sel->profile;
	struct edge edge;

	if (!thread_run_at(p, thread, tick, run) ||
	    !state_is_blocked(run->state) || !wait_is_lasting(p, run) ||
	    !graph_edge(graph, run, tick, &edge))
		return 0;
	/* A guess at another thread is too weak to call a deadlock by. */
	if (edge.relation == RELATION_PROBABLY && !edge.fact &&
	    edge.thread == thread)
		return thread;
	return edge.relation == RELATION_HELD ? edge.thread : 0;
}

static GArray *cycle_through(struct graph *graph, u32 first, u64 tick)
{
	GArray *cycle = g_array_new(FALSE, FALSE, sizeof(struct run));
	u32 thread = first;
	struct run run;

	do {
		thread = blocker_of(graph, thread, tick, &run);
		g_array_append_val(cycle, run);
	} while (thread && thread != first);
	return cycle;
}

GPtrArray *deadlocks_at(const struct selection *sel, u64 tick)
{
	const struct profile *p = sel->profile;
	GPtrArray *cycles =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autofree u32 *reached_from = g_new0(u32, p->threads->len);
	struct graph graph = graph_of(sel);
	struct run run;

	for (u32 start = 1; start < p->threads->len; start++) {
		u32 at = start;

		while (at && !reached_from[at]) {
			reached_from[at] = start;
			at = blocker_of(&graph, at, tick, &run);
		}
		if (at && reached_from[at] == start)
			g_ptr_array_add(cycles, cycle_through(&graph, at, tick));
	}
	return cycles;
}

bool *deadlocked_threads(const struct profile *p, const GPtrArray *cycles)
{
	bool *deadlocked = g_new0(bool, p->threads->len);

	for (u32 i = 0; i < cycles->len; i++) {
		const GArray *cycle = cycles->pdata[i];

		for (u32 k = 0; k < cycle->len; k++)
			deadlocked[g_array_index(cycle, struct run, k).thread] =
				true;
	}
	return deadlocked;
}
