// SPDX-License-Identifier: GPL-2.0
/* Compares the memory counters of a thread's cgroups, and the machine's, over a moment. */
#include "waits/finders/memory_limit.h"

#include "util/clock.h"
#include "waits/finders.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

#define PASS_NS (250 * NSEC_PER_MSEC)
#define MAX_PASSES 3
#define MIN_PRESSURE_PERCENT 10
#define MIN_PRESSURE_PERCENT_IN_RECLAIM 2

/* Charges are made in batches, so usage hovers below a limit by about this much. */
#define SLACK(limit) MAX((limit) / 64, 1 << 20)

/* cgroup v1 says "no limit" with the greatest number of pages. */
#define V1_UNLIMITED (UINT64_C(1) << 62)

struct memory_watch {
	GPtrArray *cgroups;
	struct memory_counters *before; /* Of each cgroup, and then the machine. */
	u64 began_ns;
};

static u64 limit_of(const struct cgroup *cgroup, const char *setting)
{
	u64 limit = cgroup_number(cgroup, setting);

	return limit < V1_UNLIMITED ? limit : 0;
}

static const char *max_setting(const struct cgroup *cgroup)
{
	return cgroup->v1 ? "memory.limit_in_bytes" : "memory.max";
}

static u64 pressure_ns(const char *text)
{
	return nested_number(keyed_line(text, "some"), "total") * NSEC_PER_USEC;
}

static struct memory_counters v1_counters(const struct cgroup *cgroup)
{
	g_autofree char *stat = cgroup_read(cgroup, "memory.stat");

	return (struct memory_counters){
		.usage = cgroup_number(cgroup, "memory.usage_in_bytes"),
		.max_events = cgroup_number(cgroup, "memory.failcnt"),
		.reclaimed = keyed_number(stat, "total_pgpgout"),
		.refaults = keyed_sum(stat, "total_workingset_refault"),
	};
}

/* The events of "memory.events" would include those of the cgroups below. */
static struct memory_counters v2_counters(const struct cgroup *cgroup)
{
	g_autofree char *events = cgroup_read(cgroup, "memory.events.local");
	g_autofree char *stat = cgroup_read(cgroup, "memory.stat");
	g_autofree char *pressure = cgroup_read(cgroup, "memory.pressure");

	return (struct memory_counters){
		.usage = cgroup_number(cgroup, "memory.current"),
		.high_events = keyed_number(events, "high"),
		.max_events = keyed_number(events, "max"),
		.reclaimed = keyed_number(stat, "pgsteal"),
		.refaults = keyed_sum(stat, "workingset_refault"),
		.pressure_ns = pressure_ns(pressure),
	};
}

struct memory_counters memory_counters_of(const struct cgroup *cgroup)
{
	if (!limit_of(cgroup, max_setting(cgroup)) &&
	    !limit_of(cgroup, "memory.high"))
		return (struct memory_counters){};
	return cgroup->v1 ? v1_counters(cgroup) : v2_counters(cgroup);
}

/* Reclaim for a cgroup's limit counts as neither a stall nor kswapd's work. */
static struct memory_counters machine_counters(void)
{
	g_autofree char *stat = proc_read("vmstat");
	g_autofree char *pressure = proc_read("pressure/memory");

	return (struct memory_counters){
		.stalls = keyed_sum(stat, "allocstall"),
		.compactions = keyed_number(stat, "compact_stall"),
		.reclaimed = keyed_number(stat, "pgsteal_kswapd"),
		.refaults = keyed_sum(stat, "workingset_refault"),
		.pressure_ns = pressure_ns(pressure),
	};
}

/*
 * Whatever reads a large file once fills its memory with cache, and is none the
 * worse. A shortage hurts if it stalls threads, or evicts pages that come back.
 */
static bool hurts(const struct memory_counters *before,
		  const struct memory_counters *after, u64 ns, bool reclaiming)
{
	u64 percent = reclaiming ? MIN_PRESSURE_PERCENT_IN_RECLAIM :
				   MIN_PRESSURE_PERCENT;
	u64 refaults = rise(before->refaults, after->refaults);
	u64 stalled_ns = rise(before->pressure_ns, after->pressure_ns);

	/* There is no pressure to read under cgroup v1, or with psi=0. */
	if (reclaiming && !after->pressure_ns)
		return true;
	return (stalled_ns && stalled_ns * 100 >= ns * percent) ||
	       (refaults &&
		refaults * 4 >= rise(before->reclaimed, after->reclaimed));
}

/* A thread can sleep for seconds after one event, or wait as long for swap. */
static bool is_at(u64 limit, u64 usage, u64 events_before, u64 events)
{
	return limit && events &&
	       (events > events_before || usage + SLACK(limit) >= limit);
}

const char *memory_limit_hit(const struct cgroup *cgroup,
			     const struct memory_counters *before,
			     const struct memory_counters *after, u64 ns,
			     bool reclaiming)
{
	u64 high = limit_of(cgroup, "memory.high");
	u64 max = limit_of(cgroup, max_setting(cgroup));

	if (!hurts(before, after, ns, reclaiming))
		return NULL;
	if (is_at(high, after->usage, before->high_events, after->high_events))
		return "memory.high";
	if (is_at(max, after->usage, before->max_events, after->max_events))
		return max_setting(cgroup);
	return NULL;
}

/* The lowest of the limits that are hit is the one that bites. */
static bool add_cgroup_limit(struct search *search, bool reclaiming)
{
	const struct memory_watch *watch = search->state;
	struct finder_fact fact = { .kind = FACT_LIMIT };
	g_autofree char *value = NULL;

	for (u32 i = 0; i < watch->cgroups->len; i++) {
		const struct cgroup *cgroup = watch->cgroups->pdata[i];
		struct memory_counters after = memory_counters_of(cgroup);
		const char *setting =
			memory_limit_hit(cgroup, &watch->before[i], &after,
					 now_ns() - watch->began_ns, reclaiming);

		if (setting &&
		    (!fact.name || limit_of(cgroup, setting) < fact.value)) {
			fact.name = setting;
			fact.scope = cgroup->path;
			fact.value = limit_of(cgroup, setting);
		}
	}
	if (!fact.name)
		return false;
	fact.detail = value = g_strdup_printf("%" PRIu64, fact.value);
	search_add(search, &fact);
	return true;
}

static char *meminfo_size(const char *meminfo, const char *key)
{
	return g_strdup_printf("%" PRIu64 " MiB",
			       proc_number(meminfo, key, 10) >> 10);
}

static bool add_machine_limit(struct search *search, bool reclaiming)
{
	const struct memory_watch *watch = search->state;
	const struct memory_counters *before =
		&watch->before[watch->cgroups->len];
	struct memory_counters after = machine_counters();
	bool is_short = after.stalls > before->stalls ||
			after.reclaimed > before->reclaimed;
	bool fragmented = after.compactions > before->compactions;
	g_autofree char *meminfo = proc_read("meminfo");
	g_autofree char *total = meminfo_size(meminfo, "MemTotal");
	g_autofree char *available = meminfo_size(meminfo, "MemAvailable");
	g_autofree char *detail = g_strdup_printf("%s%s of %s available",
						  is_short ? "" : "fragmented, ",
						  available, total);

	if (!(is_short || fragmented) ||
	    !hurts(before, &after, now_ns() - watch->began_ns, reclaiming))
		return false;
	search_add(search, &(struct finder_fact){
				   .kind = FACT_LIMIT,
				   .name = "the machine's memory",
				   .detail = detail,
			   });
	return true;
}

static void memory_watch_destroy(void *state)
{
	struct memory_watch *watch = state;

	g_ptr_array_unref(watch->cgroups);
	g_free(watch->before);
	g_free(watch);
}

static struct memory_watch *memory_watch_create(u32 tgid)
{
	struct memory_watch *watch = g_new(struct memory_watch, 1);
	GPtrArray *cgroups = cgroups_of(tgid, "memory");

	watch->cgroups = cgroups;
	watch->began_ns = now_ns();
	watch->before = g_new(struct memory_counters, cgroups->len + 1);
	for (u32 i = 0; i < cgroups->len; i++)
		watch->before[i] = memory_counters_of(cgroups->pdata[i]);
	watch->before[cgroups->len] = machine_counters();
	return watch;
}

void find_memory_limit(struct search *search)
{
	/* A wait for a disk or a CPU has other causes too; a wait for memory has none. */
	bool reclaiming = search->question->finders == FIND_MEMORY_LIMIT;

	if (!search->pass) {
		search->state = memory_watch_create(search->question->tgid);
		search->destroy_state = memory_watch_destroy;
	} else if (add_cgroup_limit(search, reclaiming) ||
		   add_machine_limit(search, reclaiming)) {
		return;
	}
	if (search->hurried || process_has_ended(search->question->tgid))
		search->cut_short = true;
	else if (search->pass + 1 < MAX_PASSES)
		search_again(search, PASS_NS);
}
