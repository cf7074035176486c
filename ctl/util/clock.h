/* SPDX-License-Identifier: GPL-2.0 */
/* Reads clocks in nanoseconds. */
#ifndef SAMPCTL_UTIL_CLOCK_H
#define SAMPCTL_UTIL_CLOCK_H

#include <time.h>

#include "util/types.h"

static inline u64 timespec_ns(const struct timespec *time)
{
	return (u64)time->tv_sec * NSEC_PER_SEC + time->tv_nsec;
}

static inline u64 clock_ns(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return timespec_ns(&now);
}

static inline u64 now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

#endif
