/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the cgroup whose CPU quota throttles a thread. */
#ifndef SAMPCTL_WAITS_FINDERS_CPU_LIMIT_H
#define SAMPCTL_WAITS_FINDERS_CPU_LIMIT_H

#include "waits/finders/cgroups.h"
#include "waits/finders/search.h"

/* The counters of those of a thread's cgroups that have a quota, at its creation. */
struct cpu_quotas;

/* Takes over @cgroups. */
struct cpu_quotas *cpu_quotas_create(GPtrArray *cgroups);
void cpu_quotas_destroy(struct cpu_quotas *quotas);

/* The counters move once a period. Returns the longest, or 0 with no quota. */
u64 cpu_quotas_period_ns(const struct cpu_quotas *quotas);

/* Adds the quota that has throttled most since, and returns whether any has. */
bool search_add_cpu_limit(struct search *search, const struct cpu_quotas *quotas);

#endif
