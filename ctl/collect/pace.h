/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chooses how many ticks to shed, so that sampctl keeps up and the rest are evenly
 * spaced. To shed only while a buffer is full would take ticks in bursts, and just
 * when the target is quiet.
 */
#ifndef SAMPCTL_COLLECT_PACE_H
#define SAMPCTL_COLLECT_PACE_H

#include "util/types.h"

/* Sums since the session began. */
struct pace_totals {
	u64 time_ns; /* When the latest drain began. It brought what was older. */
	u64 ticks; /* So many had passed when it ended, */
	u64 reported; /* and so many were reported for every thread. */
	u64 drained; /* Events, */
	u64 draining_ns; /* and how long the drainer took over them. */
	u64 collected; /* The same for the main thread. */
	u64 collecting_ns;
};

/* It starts as zeros, but for @hz. The caller keeps @crowded up to date. */
struct pace {
	u32 hz;
	u32 stride; /* One tick in this many is taken. 0 while sampctl keeps up. */
	u64 kept; /* One of those ticks, which may be still to come. */
	bool crowded; /* The CPUs, ever since the session began. */
	bool settled; /* The drains no longer bring the ticks of a faster pace. */
	struct pace_totals window; /* When the load began to be measured. */
};

/* After each drain. @behind is whether sampctl has failed to keep up. */
void pace_update(struct pace *pace, const struct pace_totals *totals,
		 bool behind);

#endif
