// SPDX-License-Identifier: GPL-2.0
/* Follows holders at one tick until a thread comes up twice. */
#include "analysis/deadlock.h"

#include "profile/timeline.h"

bool wait_is_lasting(const struct profile *p, const struct run *run)
{
	/* One that ended may have been killed, or have timed out. */
	return (run->flags & RUN_UNFINISHED) ||
	       (run->count > 2 && samples_seconds(p, run->count) >= 0.5);
}

/* The thread that holds what @thread waits for in @run, or 0. */
static u32 blocker_of(const struct profile *p, u32 thread, u64 tick,
		      struct run *run)
{
	const struct thread_ref *holder;

	if (!thread_run_at(p, thread, tick, run) ||
	    !state_is_blocked(run->state) || !wait_is_lasting(p, run))
		return 0;
	holder = resource_holder_at(p, run->resource, tick);
	return holder ? thread_by_tid(p, holder->tid, tick) : 0;
}

static GArray *cycle_through(const struct profile *p, u32 first, u64 tick)
{
	GArray *cycle = g_array_new(FALSE, FALSE, sizeof(struct run));
	u32 thread = first;
	struct run run;

	do {
		thread = blocker_of(p, thread, tick, &run);
		g_array_append_val(cycle, run);
	} while (thread != first);
	return cycle;
}

GPtrArray *deadlocks_at(const struct profile *p, u64 tick)
{
	GPtrArray *cycles =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autofree u32 *reached_from = g_new0(u32, p->threads->len);
	struct run run;

	for (u32 start = 1; start < p->threads->len; start++) {
		u32 at = start;

		while (at && !reached_from[at]) {
			reached_from[at] = start;
			at = blocker_of(p, at, tick, &run);
		}
		if (at && reached_from[at] == start)
			g_ptr_array_add(cycles, cycle_through(p, at, tick));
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
