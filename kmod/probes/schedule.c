// SPDX-License-Identifier: GPL-2.0
/* Converts between ticks and times. */
#include <linux/jhash.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/random.h>

#include "probes/schedule.h"

void ss_schedule_init(struct ss_schedule *schedule, u32 hz)
{
	schedule->hz = hz;
	schedule->seed = get_random_u32();
	schedule->stride = 1;
}

static u64 ss_period_start(const struct ss_schedule *schedule, u64 period)
{
	u32 hz = schedule->hz;

	return READ_ONCE(schedule->origin) + period / hz * NSEC_PER_SEC +
	       DIV_ROUND_UP(period % hz * NSEC_PER_SEC, hz);
}

u64 ss_schedule_period(const struct ss_schedule *schedule, u64 time)
{
	s64 elapsed = time - READ_ONCE(schedule->origin);

	return mul_u64_u32_div(max(elapsed, 0LL), schedule->hz, NSEC_PER_SEC);
}

u64 ss_schedule_time(const struct ss_schedule *schedule, u64 tick)
{
	u32 random = jhash_2words(tick, tick >> 32, schedule->seed);

	return ss_period_start(schedule, tick) +
	       reciprocal_scale(random, NSEC_PER_SEC / schedule->hz);
}

/* As ss_schedule_due(), if the schedule had no end. */
static u64 ss_schedule_count(const struct ss_schedule *schedule, u64 time)
{
	u64 period = ss_schedule_period(schedule, time);

	return max(period + (ss_schedule_time(schedule, period) <= time),
		   READ_ONCE(schedule->first));
}

u64 ss_schedule_due(const struct ss_schedule *schedule, u64 time)
{
	u64 end = ss_schedule_end(schedule);

	return min(ss_schedule_count(schedule, time), end);
}

/* To race with a new stride only makes one gap uneven. */
u64 ss_schedule_kept(const struct ss_schedule *schedule, u64 tick)
{
	u32 stride = READ_ONCE(schedule->stride);

	return tick +
	       (READ_ONCE(schedule->phase) + stride - tick % stride) % stride;
}

void ss_schedule_set_stride(struct ss_schedule *schedule, u32 stride)
{
	u64 due = ss_schedule_due(schedule, ktime_get_mono_fast_ns());

	stride = min(stride, schedule->hz);
	WRITE_ONCE(schedule->phase, ss_schedule_kept(schedule, due) % stride);
	WRITE_ONCE(schedule->stride, stride);
}

u64 ss_schedule_resume(struct ss_schedule *schedule, u64 now, u64 deadline)
{
	u64 next = ss_period_start(schedule, schedule->end);
	u64 shift = now - min(now, next);

	WRITE_ONCE(schedule->origin, schedule->origin + shift);
	WRITE_ONCE(schedule->first, schedule->end);
	/* Pairs with ss_schedule_end(): whoever sees this end sees the origin. */
	smp_store_release(&schedule->end,
			  ss_schedule_count(schedule, deadline - 1));
	return shift;
}

/*
 * A CPU reads the time, and then the end. One that still saw the old end had
 * read the time before we read it here, so it took no later tick than we allow.
 */
u64 ss_schedule_halt(struct ss_schedule *schedule)
{
	u64 end = schedule->end, now;

	/* The barrier keeps the second reading of the time after the store. */
	smp_store_mb(schedule->end,
		     ss_schedule_due(schedule, ktime_get_mono_fast_ns()));
	now = ktime_get_mono_fast_ns();
	WRITE_ONCE(schedule->end,
		   min(ss_schedule_count(schedule, now + SS_MAX_CLOCK_SKEW), end));
	return now;
}
