/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU time of every process, which tells cheaply which ones are active. */
#ifndef SAMPCTL_WAITS_FINDERS_CPU_TIMES_H
#define SAMPCTL_WAITS_FINDERS_CPU_TIMES_H

#include "waits/finders/search.h"

struct cpu_time {
	u32 tgid;
	u64 ns;
};

/* The reading is an array of struct cpu_time, in the order of the ids. */
extern const struct reading_type cpu_times_reading;

bool cpu_times_has(const GArray *times, u32 tgid);

/*
 * Such an array of the time that each process has had between two readings, the
 * busiest first. It leaves out those that had none, and sampctl.
 */
GArray *cpu_times_between(const GArray *before, const GArray *after);

#endif
