/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_CLOCK_H
#define _SS_CLOCK_H

#include <linux/hrtimer.h>
#include <linux/prandom.h>
#include <linux/stacksampler.h>

#define SS_CLOCK_SKIPS 256

struct ss_session;

/* @count ticks from @tick, the first of which was due at @due, were not taken. */
struct ss_skip {
	u64 tick;
	u64 count;
	u64 due;
};

/*
 * Tick k falls at a random point of period k. The timer writes these fields, and
 * so do the functions below once they have cancelled it; callers of those hold
 * ss_sessions_lock. Anyone may read.
 */
struct ss_clock {
	u64 ticks; /* How many have passed. */
	struct hrtimer timer;
	struct rnd_state random;
	enum stacksampler_session_state state;
	u32 hz;
	u64 duration;
	u64 start;
	u64 deadline;
	u64 stopped;
	u64 paused; /* All pauses so far, which the periods are shifted by. */
	u64 resumed_tick;
	u64 planned; /* The tick that the timer is set for. */
	u64 late_ticks;
	u64 shed_ticks;
	struct ss_skip skips[SS_CLOCK_SKIPS]; /* The latest, hashed by tick. */
};

void ss_clock_init(struct ss_clock *clock, u32 hz, u64 duration);
void ss_clock_start(struct ss_session *session);
void ss_clock_stop(struct ss_session *session);

/* Both return false if the clock has stopped. */
bool ss_clock_pause(struct ss_session *session);
bool ss_clock_resume(struct ss_session *session);

/* Waits until the CPUs have handled every tick of a clock that has stopped. */
void ss_clock_flush(struct ss_session *session);

/*
 * How many ticks from @tick on were skipped, and so are unknown for whatever has
 * been as it is now only @since then.
 */
u64 ss_clock_skipped(const struct ss_clock *clock, u64 tick, u64 since);

static inline u64 ss_clock_ticks(const struct ss_clock *clock)
{
	/* Pairs with ss_clock_advance(), for the skips. */
	return smp_load_acquire(&clock->ticks);
}

static inline bool ss_clock_stopped(const struct ss_clock *clock)
{
	/* Pairs with ss_clock_halt(), after which @ticks is final. */
	return smp_load_acquire(&clock->state) == STACKSAMPLER_SESSION_STOPPED;
}

#endif
