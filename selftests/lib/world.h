/* SPDX-License-Identifier: GPL-2.0 */
/* A random process, for tests that need more data than they could spell out. */
#ifndef SELFTESTS_LIB_WORLD_H
#define SELFTESTS_LIB_WORLD_H

#include <glib.h>

#include "recording/record.h"

#define WORLD_HZ 100
#define WORLD_TGID 1000

/*
 * The process is simulated tick by tick, and reported as the collector would:
 * in drains, with an open run for a wait that outlasts a drain. Its threads have
 * awkward names, are born, renamed and die, and nap for 100 ms at most.
 */
struct world {
	u32 nr_threads;
	u32 nr_sleepers; /* More threads, asleep in "parked" throughout. */
	u32 depth; /* The most calls of "descend" on a stack. */
	u64 ticks;
	u32 stall_odds; /* One wait in so many lasts up to 4 s, in "stall". */
	bool unended; /* As if sampctl was killed. */

	/* Told of each sample, if set. @stack is root first, split by tabs. */
	void (*on_sample)(struct world *world, u32 tid, const char *name,
			  enum state state, const char *stack);
	u64 nr_wakers; /* Set to the number of waits that a thread ended. */
};

void world_play(struct world *world, GRand *random, struct sink *sink);

#endif
