// SPDX-License-Identifier: GPL-2.0
/* Compares cpu.stat over time. Each cgroup's counts only what its own quota did. */
#include "waits/finders/cpu_limit.h"

#include <stdlib.h>
#include <string.h>

#include "waits/finders/sysfs.h"

#define MIN_PERCENT_OF_PERIODS 10

struct throttling {
	u64 periods;
	u64 throttled_periods;
	u64 throttled_ns;
};

struct cpu_quotas {
	GPtrArray *cgroups;
	struct throttling *before;
	u64 period_ns;
};

static const char *setting_of(const struct cgroup *cgroup)
{
	return cgroup->v1 ? "cpu.cfs_quota_us" : "cpu.max";
}

static struct throttling throttling_of(const struct cgroup *cgroup)
{
	g_autofree char *stat = cgroup_read(cgroup, "cpu.stat");

	return (struct throttling){
		.periods = keyed_number(stat, "nr_periods"),
		.throttled_periods = keyed_number(stat, "nr_throttled"),
		.throttled_ns =
			keyed_number(stat, "throttled_time") +
			keyed_number(stat, "throttled_usec") * NSEC_PER_USEC,
	};
}

/* cpu.max is "QUOTA PERIOD", and v1 has a file for each. */
static u64 period_ns_of(const struct cgroup *cgroup)
{
	g_autofree char *text =
		cgroup_read(cgroup, cgroup->v1 ? "cpu.cfs_period_us" : "cpu.max");

	return text ? strtoull(strchr(text, ' ') ?: text, NULL, 10) *
			       NSEC_PER_USEC :
		      0;
}

struct cpu_quotas *cpu_quotas_create(GPtrArray *cgroups)
{
	struct cpu_quotas *quotas = g_new0(struct cpu_quotas, 1);

	for (u32 i = cgroups->len; i--;) {
		if (!cgroup_number(cgroups->pdata[i],
				   setting_of(cgroups->pdata[i])))
			g_ptr_array_remove_index(cgroups, i);
	}
	quotas->cgroups = cgroups;
	quotas->before = g_new(struct throttling, cgroups->len);
	for (u32 i = 0; i < cgroups->len; i++) {
		u64 period_ns = period_ns_of(cgroups->pdata[i]);

		quotas->before[i] = throttling_of(cgroups->pdata[i]);
		quotas->period_ns = MAX(quotas->period_ns, period_ns);
	}
	return quotas;
}

void cpu_quotas_destroy(struct cpu_quotas *quotas)
{
	g_ptr_array_unref(quotas->cgroups);
	g_free(quotas->before);
	g_free(quotas);
}

u64 cpu_quotas_period_ns(const struct cpu_quotas *quotas)
{
	return quotas->period_ns;
}

bool search_add_cpu_limit(struct search *search, const struct cpu_quotas *quotas)
{
	const struct cgroup *worst = NULL;
	g_autofree char *value = NULL;
	u64 worst_ns = 0;

	for (u32 i = 0; i < quotas->cgroups->len; i++) {
		const struct throttling *before = &quotas->before[i];
		struct throttling after =
			throttling_of(quotas->cgroups->pdata[i]);
		u64 periods = rise(before->periods, after.periods);
		u64 hit =
			rise(before->throttled_periods, after.throttled_periods);
		u64 ns = rise(before->throttled_ns, after.throttled_ns);

		if (hit && hit * 100 >= periods * MIN_PERCENT_OF_PERIODS &&
		    (!worst || ns > worst_ns)) {
			worst = quotas->cgroups->pdata[i];
			worst_ns = ns;
		}
	}
	if (!worst)
		return false;
	value = cgroup_read(worst, setting_of(worst));
	search_add(search, &(struct finder_fact){
				   .kind = FACT_LIMIT,
				   .name = setting_of(worst),
				   .detail = value,
				   .scope = worst->path,
			   });
	return true;
}
