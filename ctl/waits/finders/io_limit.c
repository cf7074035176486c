// SPDX-License-Identifier: GPL-2.0
/* The kernel does not count throttled I/O, so this compares a cgroup's rate with its limit. */
#include "waits/finders/io_limit.h"

#include <stdlib.h>
#include <sys/sysmacros.h>

#include "util/clock.h"
#include "waits/finders/sysfs.h"

#define MIN_PERCENT_OF_LIMIT 75
#define MIN_WATCH_NS \
	(100 * NSEC_PER_MSEC) /* The slice of the throttler, on a slow disk. */
#define LARGE_REQUEST (2 << 20)

static const struct io_setting {
	const char *key; /* In io.max. */
	const char *counter; /* In io.stat. */
	const char *v1_file;
	enum direction way;
	bool in_bytes;
} settings[] = {
	{ "rbps", "rbytes", "blkio.throttle.read_bps_device", READING, true },
	{ "wbps", "wbytes", "blkio.throttle.write_bps_device", WRITING, true },
	{ "riops", "rios", "blkio.throttle.read_iops_device", READING, false },
	{ "wiops", "wios", "blkio.throttle.write_iops_device", WRITING, false },
};

/* One setting of one cgroup, with a line for each device. */
struct io_limit {
	const struct cgroup *cgroup;
	const struct io_setting *setting;
	char *limits;
	char *counters;
};

struct io_limits {
	GPtrArray *cgroups;
	GArray *all; /* Of struct io_limit. */
	u64 began_ns;
};

static const char *file_of(const struct io_limit *limit)
{
	return limit->cgroup->v1 ? limit->setting->v1_file : "io.max";
}

static char *read_counters(const struct io_limit *limit)
{
	if (!limit->cgroup->v1)
		return cgroup_read(limit->cgroup, "io.stat");
	return cgroup_read(limit->cgroup,
			   limit->setting->in_bytes ?
				   "blkio.throttle.io_service_bytes" :
				   "blkio.throttle.io_serviced");
}

static u64 value_for(const struct io_limit *limit, const char *device)
{
	if (limit->cgroup->v1)
		return keyed_number(limit->limits, device);
	return nested_number(keyed_line(limit->limits, device),
			     limit->setting->key);
}

static u64 counter_for(const struct io_limit *limit, const char *counters,
		       const char *device)
{
	g_autofree char *key =
		g_strconcat(device,
			    limit->setting->way == READING ? " Read" : " Write",
			    NULL);

	if (limit->cgroup->v1)
		return keyed_number(counters, key);
	return nested_number(keyed_line(counters, device),
			     limit->setting->counter);
}

static void io_limit_clear(void *data)
{
	struct io_limit *limit = data;

	g_free(limit->limits);
	g_free(limit->counters);
}

static void add_settings(struct io_limits *limits, const struct cgroup *cgroup)
{
	for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
		struct io_limit limit = { .cgroup = cgroup,
					  .setting = &settings[i] };

		limit.limits = cgroup_read(cgroup, file_of(&limit));
		if (limit.limits && *limit.limits) {
			limit.counters = read_counters(&limit);
			g_array_append_val(limits->all, limit);
		} else {
			g_free(limit.limits);
		}
	}
}

struct io_limits *io_limits_create(GPtrArray *cgroups)
{
	struct io_limits *limits = g_new(struct io_limits, 1);

	limits->cgroups = cgroups;
	limits->all = g_array_new(FALSE, FALSE, sizeof(struct io_limit));
	limits->began_ns = now_ns();
	g_array_set_clear_func(limits->all, io_limit_clear);
	for (u32 i = 0; i < cgroups->len; i++) {
		const struct cgroup *cgroup = cgroups->pdata[i];

		add_settings(limits, cgroup);
		/* Under v1 a limit does not apply to the cgroups below. */
		if (cgroup->v1)
			break;
	}
	return limits;
}

void io_limits_destroy(struct io_limits *limits)
{
	g_array_unref(limits->all);
	g_ptr_array_unref(limits->cgroups);
	g_free(limits);
}

/* A low limit lets so few requests through that their rate cannot be measured. */
bool io_limit_is_hit(u64 limit, u64 done, u64 request, u64 ns, bool disk_idle)
{
	double allowed = (double)limit * (double)ns / NSEC_PER_SEC;

	if (!limit || ns < MIN_WATCH_NS)
		return false;
	if (disk_idle)
		done += request;
	else if (done < 2)
		return false;
	return (double)done * 100 >= allowed * MIN_PERCENT_OF_LIMIT;
}

struct hit {
	const struct io_limit *limit;
	u64 value;
	double use; /* What went through, as a multiple of the value. */
};

static void try_limit(struct hit *best, const struct io_limit *limit,
		      const struct io_watch *watch, dev_t disk, u64 ns)
{
	g_autofree char *device =
		g_strdup_printf("%u:%u", major(disk), minor(disk));
	u64 value = value_for(limit, device), done;
	g_autofree char *counters = value ? read_counters(limit) : NULL;
	bool idle = io_watch_disk(watch, disk).busy_looks * 2 < watch->looks->len;
	double use;

	done = rise(counter_for(limit, limit->counters, device),
		    counter_for(limit, counters, device));
	if (!io_limit_is_hit(value, done,
			     limit->setting->in_bytes ? LARGE_REQUEST : 1, ns,
			     idle))
		return;
	/* With nothing done, the lowest limit wins. */
	use = ((double)done + 1) / (double)value;
	if (!best->limit || use > best->use)
		*best = (struct hit){ limit, value, use };
}

const char *search_add_io_limit(struct search *search,
				const struct io_limits *limits,
				const struct io_watch *watch,
				const GArray *stack, u32 ways)
{
	u64 ns = now_ns() - limits->began_ns;
	g_autofree char *value = NULL;
	struct hit best = {};

	for (u32 i = 0; i < limits->all->len; i++) {
		const struct io_limit *limit =
			&g_array_index(limits->all, struct io_limit, i);

		for (u32 j = 0;
		     (ways & 1 << limit->setting->way) && j < stack->len; j++)
			try_limit(&best, limit, watch,
				  g_array_index(stack, dev_t, j), ns);
	}
	if (!best.limit)
		return NULL;
	if (best.limit->cgroup->v1)
		value = g_strdup_printf("%" PRIu64, best.value);
	else
		value = g_strdup_printf("%s=%" PRIu64, best.limit->setting->key,
					best.value);
	search_add(search, &(struct finder_fact){
				   .kind = FACT_LIMIT,
				   .name = file_of(best.limit),
				   .detail = value,
				   .scope = best.limit->cgroup->path,
			   });
	return best.limit->cgroup->path;
}
