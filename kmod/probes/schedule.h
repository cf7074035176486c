/* SPDX-License-Identifier: GPL-2.0 */
/* The random instants of a session's ticks, which each CPU can work out alone. */
#ifndef _SS_SCHEDULE_H
#define _SS_SCHEDULE_H

#include <linux/time64.h>
#include <asm/barrier.h>

/* No CPU's reading of the time is this far ahead of another's. */
#define SS_MAX_CLOCK_SKEW (2 * NSEC_PER_USEC)

/*
 * Tick k falls at a point of period k that is a hash of k. Only the ticks from
 * @first to @end are to come, so lowering @end halts the schedule. The session's
 * clock writes this when it starts, pauses, resumes or stops. Anyone may read.
 */
struct ss_schedule {
	u32 hz;
	u32 seed;
	u64 origin; /* When period 0 began, shifted by the pauses. */
	u64 first;
	u64 end;

	/* The reader has all ticks shed but those that leave @phase modulo @stride. */
	u32 stride;
	u32 phase;
};

/* Makes a schedule that is halted before its first tick. */
void ss_schedule_init(struct ss_schedule *schedule, u32 hz);

/* Goes on from @now, with the ticks before @deadline. Returns the shift. */
u64 ss_schedule_resume(struct ss_schedule *schedule, u64 now, u64 deadline);
/* Ends after the latest tick that any CPU can have taken. Returns when that was. */
u64 ss_schedule_halt(struct ss_schedule *schedule);

static inline u64 ss_schedule_end(const struct ss_schedule *schedule)
{
	/* Pairs with ss_schedule_resume(). */
	return smp_load_acquire(&schedule->end);
}

u64 ss_schedule_time(const struct ss_schedule *schedule, u64 tick);
u64 ss_schedule_period(const struct ss_schedule *schedule, u64 time);

/* The first tick from @tick on that the stride keeps. */
u64 ss_schedule_kept(const struct ss_schedule *schedule, u64 tick);
/* Takes effect from the next tick that is kept, which the timers are set for. */
void ss_schedule_set_stride(struct ss_schedule *schedule, u32 stride);

/* How many ticks have fallen by @time. */
u64 ss_schedule_due(const struct ss_schedule *schedule, u64 time);

/* Whether all ticks before @end have fallen. After a halt, that holds at once. */
static inline bool ss_schedule_reaches(const struct ss_schedule *schedule,
				       u64 now, u64 end)
{
	return ss_schedule_due(schedule, now + SS_MAX_CLOCK_SKEW) >= end;
}

#endif
