// SPDX-License-Identifier: GPL-2.0
/* Scales the stride by the load of the drainer or the main thread, whichever is higher. */
#include "collect/pace.h"

#include <glib.h>
#include <math.h>

/*
 * Rarer ticks cost more each, as more threads have moved since the last. So the
 * load at the full rate tells little, and it is quicker to start slow.
 */
#define FIRST_HZ 5
#define WINDOW_NS NSEC_PER_SEC
#define WINDOW_TICKS 4

/* Shares of a thread's time. Between the outer two, the stride stays. */
#define LOW_LOAD 0.65
#define BEST_LOAD 0.85
#define HIGH_LOAD 1.0

static bool share_a_factor(u32 a, u32 b)
{
	for (u32 factor = 2; factor <= MIN(a, b); factor++) {
		if (!(a % factor) && !(b % factor))
			return true;
	}
	return false;
}

/* With a factor of the rate, it would miss most of what recurs each second. */
static u32 usable_stride(double least, u32 hz)
{
	u32 stride = CLAMP(ceil(least), 1, MAX(hz - 1, 1));

	while (share_a_factor(stride, hz))
		stride++;
	return stride;
}

/* The main thread may lag, so its load is what the new events will cost it. */
static double load_between(const struct pace_totals *from,
			   const struct pace_totals *to)
{
	double event_ns = (double)(to->collecting_ns - from->collecting_ns) /
			  (double)MAX(to->collected - from->collected, 1);

	return fmax((double)(to->draining_ns - from->draining_ns),
		    (double)(to->drained - from->drained) * event_ns) /
	       (double)(to->time_ns - from->time_ns);
}

static void adapt(struct pace *pace, double load)
{
	double best = pace->stride * load / BEST_LOAD;

	if (best <= 1)
		pace->stride = 0;
	else if (load < LOW_LOAD || load > HIGH_LOAD)
		pace->stride = usable_stride(best, pace->hz);
}

static u64 window_ns(const struct pace *pace)
{
	return MAX(WINDOW_NS,
		   NSEC_PER_SEC * WINDOW_TICKS * pace->stride / pace->hz);
}

static void begin(struct pace *pace, const struct pace_totals *totals)
{
	pace->stride = usable_stride((double)pace->hz / FIRST_HZ, pace->hz);
	pace->settled = false;
	pace->window = *totals;
}

static void end_window(struct pace *pace, const struct pace_totals *totals)
{
	double load = load_between(&pace->window, totals);

	pace->window = *totals;
	if (pace->stride) {
		if (pace->settled)
			adapt(pace, load);
		pace->settled = true;
	} else if (pace->crowded && load > BEST_LOAD) {
		/* It may keep up only by leaving the target no time to move. */
		begin(pace, totals);
	}
}

void pace_update(struct pace *pace, const struct pace_totals *totals, bool behind)
{
	u32 old_stride = pace->stride;

	/* The latest tick that is reported was taken, but it may be seconds old. */
	if (totals->reported > pace->kept)
		pace->kept = totals->reported - 1;
	if (!pace->stride && behind)
		begin(pace, totals);
	else if (totals->time_ns - pace->window.time_ns >= window_ns(pace))
		end_window(pace, totals);

	/* The module begins a stride at the next tick that the old one keeps. */
	while (pace->stride != old_stride && pace->kept < totals->ticks)
		pace->kept += MAX(old_stride, 1);
}
