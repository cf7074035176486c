/* SPDX-License-Identifier: GPL-2.0 */
/* The ticks as one CPU counts them, and which of them it skipped. */
#ifndef _SS_TICKS_H
#define _SS_TICKS_H

#include <linux/compiler.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define SS_TICK_SKIPS 32

/* The ticks from @tick to @end, the first of which was due at @due, are not taken. */
struct ss_skip {
	u64 tick;
	u64 end;
	u64 due;
	bool late; /* Fewer were shed than the timer then missed by being held up. */
};

/*
 * A tick passes on a CPU when its timer fires, however late that is. The state
 * and the stack of a thread there are thus of one instant, and a slow interrupt
 * shifts no time from one to another. Only that CPU writes this. Anyone may read.
 */
struct ss_ticks {
	u64 epoch; /* Changes at each tick. Never 0, nor that of another CPU. */
	u64 count; /* How many ticks have passed, while @ticking. */
	bool ticking; /* The timer keeps @count. If not, the schedule does. */
	struct ss_skip skips[SS_TICK_SKIPS]; /* The latest, hashed by tick. */
};

/* How many ticks had passed on a CPU when it was looked at. */
struct ss_reading {
	const struct ss_ticks *ticks;
	u64 count;
};

/* The skip that follows @reading, or NULL. */
static inline const struct ss_skip *ss_skip_after(struct ss_reading reading)
{
	const struct ss_skip *skip =
		&reading.ticks->skips[reading.count % SS_TICK_SKIPS];

	return READ_ONCE(skip->tick) == reading.count ? skip : NULL;
}

/* How many of the ticks from @from to @to are in @skip. */
static inline u64 ss_skip_count(const struct ss_skip *skip, u64 from, u64 to)
{
	return clamp(READ_ONCE(skip->end), from, to) - from;
}

#endif
