/* SPDX-License-Identifier: GPL-2.0 */
/* How many ticks have passed, and which of them were skipped. */
#ifndef _SS_TICKS_H
#define _SS_TICKS_H

#include <linux/types.h>
#include <asm/barrier.h>

#define SS_TICK_SKIPS 256

/* @count ticks from @tick, the first of which was due at @due, were not taken. */
struct ss_skip {
	u64 tick;
	u64 count;
	u64 due;
};

/* Only the clock writes this. Anyone may read. */
struct ss_ticks {
	struct ss_skip skips[SS_TICK_SKIPS]; /* The latest, hashed by tick. */
	u64 count; /* How many ticks have passed. */
};

static inline u64 ss_ticks_count(const struct ss_ticks *ticks)
{
	/* Pairs with ss_clock_advance(), for the skips. */
	return smp_load_acquire(&ticks->count);
}

/*
 * How many ticks from @tick on were skipped, and so must count as lost. None do
 * for a state that has held @since before the first of them was due.
 */
static inline u64 ss_ticks_skipped(const struct ss_ticks *ticks, u64 tick,
				   u64 since)
{
	const struct ss_skip *skip = &ticks->skips[tick % SS_TICK_SKIPS];

	if (READ_ONCE(skip->tick) != tick || since <= READ_ONCE(skip->due))
		return 0;
	return READ_ONCE(skip->count);
}

#endif
