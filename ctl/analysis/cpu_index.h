/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the sampled thread that had a CPU at a tick. */
#ifndef SAMPCTL_ANALYSIS_CPU_INDEX_H
#define SAMPCTL_ANALYSIS_CPU_INDEX_H

#include "profile/profile.h"

/* Of all the running samples of a profile. Free it with g_array_unref(). */
GArray *cpu_index_create(const struct profile *profile);

/* 0 if no sampled thread ran there then. */
u32 cpu_index_find(const GArray *index, u32 cpu, u64 tick);

#endif
