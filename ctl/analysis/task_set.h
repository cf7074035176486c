/* SPDX-License-Identifier: GPL-2.0 */
/* A set of threads, with their samples. */
#ifndef SAMPCTL_ANALYSIS_TASK_SET_H
#define SAMPCTL_ANALYSIS_TASK_SET_H

#include "profile/profile.h"

struct task_set {
	GArray *threads; /* u32, in order. */
	u32 nr_processes; /* Kernel threads count as none. */
	u32 nr_kernel;
	u64 samples;
};

/* To a zeroed set, thread by thread in order. Then finish it once. */
void task_set_add(struct task_set *set, u32 thread, u64 samples);
void task_set_finish(struct task_set *set, const struct profile *profile);

/* Takes out @part, which is a subset, unless that would leave no thread. */
void task_set_remove(struct task_set *set, const struct task_set *part);

#endif
