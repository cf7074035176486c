// SPDX-License-Identifier: GPL-2.0
/* Which limit is blamed, in made-up cgroups: /outer, and /outer/inner within it. */
#include "lib/harness.h"
#include "waits/finders/cpu_limit.h"
#include "waits/finders/io_limit.h"
#include "waits/finders/memory_limit.h"
#include "waits/rivals/answers.h"

#define MIB (1 << 20)

static GPtrArray *make_cgroups(bool v1)
{
	g_autofree char *line =
		g_strdup_printf("1 0 0:1 / %s rw - %s none rw,cpu,memory\n",
				scratch_path(""), v1 ? "cgroup" : "cgroup2");
	g_autoptr(GPtrArray) mounts = mount_table_parse(line);

	g_mkdir_with_parents(scratch_path("outer/inner"), 0700);
	return cgroups_parse(v1 ? "1:cpu,memory:/outer/inner" : "0::/outer/inner",
			     "cpu", mounts);
}

static void put(const char *name, const char *text)
{
	scratch_file(name, text, -1);
}

static char *cpu_limit_after(bool v1, const char *inner, const char *outer)
{
	const char *before =
		"nr_periods 100\nnr_throttled 90\nthrottled_usec 5000\n";
	struct search *search = collecting_search();
	GPtrArray *cgroups = make_cgroups(v1);
	struct cpu_quotas *quotas;

	put("outer/inner/cpu.max", "50000 100000\n");
	put("outer/cpu.max", "10000 100000\n");
	put("outer/inner/cpu.cfs_quota_us", "-1\n");
	put("outer/cpu.cfs_quota_us", "7000\n");
	put("outer/inner/cpu.stat", before);
	put("outer/cpu.stat", before);
	quotas = cpu_quotas_create(cgroups);
	put("outer/inner/cpu.stat", inner);
	put("outer/cpu.stat", outer);
	search_add_cpu_limit(search, quotas);
	cpu_quotas_destroy(quotas);
	return end_search(search);
}

TEST(cpu_quota_that_bites_now)
{
	const char *calm =
		"nr_periods 105\nnr_throttled 90\nthrottled_usec 5000\n";
	const char *some =
		"nr_periods 105\nnr_throttled 91\nthrottled_usec 6000\n";
	const char *much =
		"nr_periods 105\nnr_throttled 95\nthrottled_usec 400000\n";
	g_autofree char *none = cpu_limit_after(false, calm, calm);
	g_autofree char *inner = cpu_limit_after(false, much, some);
	g_autofree char *outer = cpu_limit_after(false, some, much);
	g_autofree char *v1 = cpu_limit_after(true, much, some);

	EXPECT_STREQ("", none);
	EXPECT_STREQ("limit,,cpu.max,50000 100000,/outer/inner,0", inner);
	EXPECT_STREQ("limit,,cpu.max,10000 100000,/outer,0", outer);
	EXPECT_STREQ("limit,,cpu.cfs_quota_us,7000,/outer,0", v1);
}

/* Over a second in which these counters of /outer/inner rose from a standing start. */
static const char *memory_hit(const char *high, struct memory_counters after,
			      bool reclaiming)
{
	struct memory_counters before = { .high_events = 1,
					  .max_events = 1,
					  .pressure_ns = 1 };
	g_autoptr(GPtrArray) cgroups = make_cgroups(false);

	put("outer/inner/memory.high", high);
	put("outer/inner/memory.max", "104857600\n");
	after.high_events++;
	after.max_events++;
	after.pressure_ns++;
	return memory_limit_hit(cgroups->pdata[0], &before, &after, NSEC_PER_SEC, reclaiming) ?:
		       "";
}

TEST(memory_limit_needs_harm)
{
	struct memory_counters streaming = { .usage = 100 * MIB,
					     .max_events = 500,
					     .reclaimed = 30000,
					     .pressure_ns = NSEC_PER_MSEC };
	struct memory_counters thrashing = streaming;
	struct memory_counters asleep = { .usage = 60 * MIB,
					  .pressure_ns = NSEC_PER_SEC };

	thrashing.refaults = 29000;
	EXPECT_STREQ("", memory_hit("max\n", streaming, false));
	EXPECT_STREQ("", memory_hit("max\n", streaming, true));
	EXPECT_STREQ("memory.max", memory_hit("max\n", thrashing, false));
	EXPECT_STREQ("memory.high", memory_hit("52428800\n", asleep, true));
	/* It stalls far below its limits, so the shortage is somebody else's. */
	EXPECT_STREQ("", memory_hit("94371840\n", asleep, true));
}

TEST(memory_counters_of_v1)
{
	g_autoptr(GPtrArray) cgroups = make_cgroups(true);
	struct memory_counters counters;

	put("outer/inner/memory.limit_in_bytes", "9223372036854771712\n");
	put("outer/inner/memory.failcnt", "3\n");
	put("outer/memory.limit_in_bytes", "1048576\n");
	put("outer/memory.failcnt", "8\n");
	put("outer/memory.stat",
	    "workingset_refault_file 1\ntotal_workingset_refault_anon 20\ntotal_workingset_refault_file 30\n");
	EXPECT_EQ(0, memory_counters_of(cgroups->pdata[0]).max_events);
	counters = memory_counters_of(cgroups->pdata[1]);
	EXPECT_EQ(8, counters.max_events);
	EXPECT_EQ(50, counters.refaults);
	EXPECT_STREQ("memory.limit_in_bytes",
		     memory_limit_hit(cgroups->pdata[1],
				      &(struct memory_counters){}, &counters,
				      NSEC_PER_SEC, false));
}

TEST(io_limit_needs_its_rate_or_an_idle_disk)
{
	u64 ns = NSEC_PER_SEC / 2;

	EXPECT_TRUE(io_limit_is_hit(100, 49, 1, ns, false));
	EXPECT_FALSE(io_limit_is_hit(100, 20, 1, ns, false));
	EXPECT_FALSE(io_limit_is_hit(100, 20, 1, ns, true));
	/* One request a second is allowed. A slow disk would look the same, but busy. */
	EXPECT_TRUE(io_limit_is_hit(1, 0, 1, ns, true));
	EXPECT_FALSE(io_limit_is_hit(1, 1, 1, ns, false));
	EXPECT_FALSE(io_limit_is_hit(0, 1000, 1, ns, true));
	EXPECT_FALSE(io_limit_is_hit(100, 1, 1, NSEC_PER_MSEC, true));
}

TEST_HARNESS_MAIN
