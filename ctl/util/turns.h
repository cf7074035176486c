/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Gives sampctl a steady share of the CPUs. Beside a thousand runnable threads no
 * nice value is enough, and to work in long spells would stall the target in step
 * with the ticks. So its threads become real-time, and work in short turns.
 */
#ifndef SAMPCTL_UTIL_TURNS_H
#define SAMPCTL_UTIL_TURNS_H

#include "util/types.h"

/* Whether so many threads are runnable that turns would get sampctl more time. */
bool cpus_are_crowded(void);

/* Whether that would be so if all of @threads were runnable. */
bool could_crowd_cpus(u32 threads);

/*
 * Begins or ends the turns, from one thread at a time. None are taken if the user
 * has given sampctl a policy, or if it may not be real-time.
 */
void turns_take(bool wanted);

/*
 * A tick falls at @time_ns, and from then every @interval_ns, unless that is 0. The
 * threads rest just after each, so that the CPU loses as much then as at other times.
 */
void turns_avoid(u64 time_ns, u64 interval_ns);

/* While it is in a @hurry, the calling thread does not rest. */
void turns_hurry(bool hurry);

/* Long loops call this. It sleeps if the thread has had its turn. */
void turns_rest(void);

/* How many threads may share a loop. */
u32 turns_threads(void);

/* Measures how long a thread's work takes, or would take with its rests. */
struct stopwatch {
	u64 time_ns;
	u64 cpu_ns;
};

struct stopwatch stopwatch_start(void);
u64 stopwatch_read(struct stopwatch start);

#endif
