/* SPDX-License-Identifier: GPL-2.0 */
/* Tells a thread with nothing to do from one that is held up. */
#ifndef SAMPCTL_PROFILE_IDLE_H
#define SAMPCTL_PROFILE_IDLE_H

#include "profile/profile.h"
#include "waits/kinds.h"

/*
 * A thread with nothing to do sleeps just as one that is held up does. What it
 * waits for is the only evidence, and these functions are where it is judged.
 */

/* Whether the thread could run, but for the quota of its cgroup. */
bool run_is_throttled(const struct profile *profile, const struct run *run);

static inline bool run_waits(const struct profile *profile, const struct run *run)
{
	return state_is_blocked(run->state) || run_is_throttled(profile, run);
}

/*
 * Whether this is how a thread with nothing to do waits: asleep until an
 * event, a condition, a timer, a connection or the end of another thread.
 */
bool run_awaits_work(const struct profile *profile, const struct run *run);

/* Whether a thread did nothing else from @first_tick to @end_tick. */
bool thread_is_idle(const struct profile *profile, u32 thread, u64 first_tick,
		    u64 end_tick);

/* The same, but for a few small jobs: like a thread of a pool with little load. */
bool thread_is_quiet(const struct profile *profile, u32 thread, u64 first_tick,
		     u64 end_tick);

#endif
