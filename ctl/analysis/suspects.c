// SPDX-License-Identifier: GPL-2.0
/* Rules threads out by what they are doing. */
#include "analysis/suspects.h"

#include "profile/timeline.h"

static bool is_suspect(const struct selection *sel, const struct run *waiter,
		       const struct run *run)
{
	if (run->state == STATE_LOST || !run->user_stack)
		return false;
	if (run->kind == waiter->kind && (run->resource == waiter->resource ||
					  run_kind(run)->traits & WAIT_OWN_WORD))
		return false;
	return run_kind(run)->traits & WAIT_SLEEP ||
	       !run_awaits_work(sel->idle, run);
}

struct suspects suspects_of(const struct selection *sel, const struct wait *wait)
{
	const struct profile *p = sel->profile;
	const struct run *waiter = &wait->longest;
	u32 tgid = profile_thread(p, waiter->thread)->tgid;
	u64 tick = MIN(run_end(waiter), sel->end_tick) - 1;
	struct suspects suspects = {};
	struct run run, sleeping_main = {};

	/* Any process may hold a lock of the kernel, and an idle thread a row's. */
	if (wait->key.resource_kind < RESOURCE_FUTEX ||
	    wait->key.resource_kind > RESOURCE_JOIN ||
	    wait_kind(wait)->traits & WAIT_OF_SESSION)
		return suspects;
	for (u32 id = 1; id < p->threads->len; id++) {
		if (profile_thread(p, id)->tgid != tgid ||
		    !thread_run_at(p, id, tick, &run) ||
		    !is_suspect(sel, waiter, &run))
			continue;
		if (thread_runs_main(p, id) && run_kind(&run)->traits & WAIT_SLEEP)
			sleeping_main = run;
		else if (suspects.count++ < MAX_SUSPECTS)
			suspects.runs[suspects.count - 1] = run;
	}
	/* Many a main() has nothing left to do but sleep. */
	if (!suspects.count && sleeping_main.thread)
		suspects.runs[suspects.count++] = sleeping_main;
	suspects.each_other = !suspects.count && wait->resource.nr_pairs > 1 &&
			      wait->nr_threads > 1;
	return suspects;
}
