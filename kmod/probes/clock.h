/* SPDX-License-Identifier: GPL-2.0 */
/* Starts, pauses and stops the ticks of a session. */
#ifndef _SS_CLOCK_H
#define _SS_CLOCK_H

#include <linux/hrtimer.h>
#include <linux/stacksampler.h>

#include "probes/sampler.h"

/*
 * @timer is the one timer that is no CPU's own. It ends the session, and reads the
 * owners of kernel locks, which change while no sampled thread runs.
 *
 * It writes these fields and the sampler's schedule. So do the functions that
 * start, stop, pause and resume, once they have cancelled it; their callers hold
 * @control_lock. Anyone may read.
 *
 * From                To        When
 * ------------------  --------  ---------------------------------------------
 * SAMPLING            PAUSED    ss_clock_pause()
 * PAUSED              SAMPLING  ss_clock_resume()
 * SAMPLING or PAUSED  STOPPED   ss_clock_stop(), or the timer finds that the
 *                               deadline has come or that no target is left
 */
struct ss_clock {
	struct ss_sampler *sampler;
	struct mutex *control_lock;
	struct hrtimer timer;
	enum stacksampler_session_state state;
	u64 duration;
	u64 start;
	u64 deadline;
	u64 stopped;
	u64 paused; /* All pauses so far, which the periods are shifted by. */
	u64 planned; /* The tick that @timer is set for. */
	u64 late_ticks;
	u64 shed_ticks;
};

void ss_clock_init(struct ss_clock *clock, struct ss_sampler *sampler,
		   struct mutex *control_lock, u32 hz, u64 duration);
void ss_clock_start(struct ss_clock *clock);
void ss_clock_stop(struct ss_clock *clock);

/* Both return false if the clock has stopped. */
bool ss_clock_pause(struct ss_clock *clock);
bool ss_clock_resume(struct ss_clock *clock);

static inline bool ss_clock_stopped(const struct ss_clock *clock)
{
	/* Pairs with ss_clock_halt(), after which the schedule's end is final. */
	return smp_load_acquire(&clock->state) == STACKSAMPLER_SESSION_STOPPED;
}

#endif
