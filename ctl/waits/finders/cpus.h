/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of CPUs, and what /proc says of CPUs and of the threads on them. */
#ifndef SAMPCTL_WAITS_FINDERS_CPUS_H
#define SAMPCTL_WAITS_FINDERS_CPUS_H

#include <glib.h>

#include "util/types.h"

#define MAX_CPUS 8192
/* It is in no set, and adding it changes none. */
#define CPU_UNKNOWN MAX_CPUS

/* Laid out as sched_getaffinity() wants it, and larger than a cpu_set_t. */
struct cpus {
	unsigned long words[MAX_CPUS / (8 * sizeof(long))];
};

void cpus_add(struct cpus *cpus, u32 cpu);
void cpus_add_all(struct cpus *cpus, const struct cpus *more);
bool cpus_has(const struct cpus *cpus, u32 cpu);
u32 cpus_count(const struct cpus *cpus);

/* Adds the online CPUs that the thread's affinity and cpuset allow. */
void cpus_add_allowed(struct cpus *cpus, u32 tid);

/* "0-3,8", to be freed. */
char *cpus_list(const struct cpus *cpus);

/* How a CPU has spent its time. One that is offline has all zeros. */
struct cpu_usage {
	u64 total_ns;
	u64 idle_ns;
	u64 interrupt_ns;
	u64 softirq_ns; /* A part of @interrupt_ns. */
	u64 steal_ns;
};

/* From /proc/stat: an array of struct cpu_usage, by the number of the CPU. */
GArray *cpu_usage_parse(const char *stat);

/* The sum over @cpus of the time between two such arrays. */
struct cpu_usage cpu_usage_between(const GArray *before, const GArray *after,
				   const struct cpus *cpus);

/* From a /proc/PID/task/TID/stat. */
struct thread_stat {
	char state;
	int nice;
	u32 cpu; /* The one that it ran on last, or queues for. */
	u32 policy;
	u64 start_ns; /* On CLOCK_BOOTTIME. */
	u64 children_ns; /* The CPU time of those that its process has reaped. */
};

bool thread_stat_parse(const char *text, struct thread_stat *stat);

/* "SCHED_FIFO", "nice -10", or "" for an ordinary thread. To be freed. */
char *thread_stat_policy(const struct thread_stat *stat);

#endif
