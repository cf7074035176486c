// SPDX-License-Identifier: GPL-2.0
/*
 * Many threads with deep stacks lose no sample at the default settings. The guest's
 * clock counts instructions, so the host's speed does not matter. 200 such threads
 * need nearly all of the CPU, and are left to the benchmark's "deep" row.
 */
#include "lib/harness.h"
#include "lib/sampled.h"

/* As in the benchmark: an idle guest's clock leaps while it waits for the host's files. */
static void keep_clock_running(void)
{
	spawn("chrt --idle 0 sh -c 'while :; do :; done'");
}

static void expect_no_loss(struct __test_metadata *_metadata,
			   const char *summary, int threads)
{
	json_t *rows = view_rows("threads"), *totals = summary_json();
	double samples = threads * number_at(totals, "ticks");

	if (on_debug_kernel())
		SKIP(return, "the debug kernel's captures need more than a CPU");
	EXPECT_MATCH(" 0 lost", summary);
	EXPECT_LE(samples * 0.99, sum_at(rows, "whole"));
	EXPECT_EQ(0, number_at(totals, "shed_ticks"));
}

TEST(deep_threads_with_a_cold_file_cache)
{
	pid_t target;

	keep_clock_running();
	target = spawn_workload("collect/workloads/throng 64");
	output_of("echo 3 >/proc/sys/vm/drop_caches");
	expect_no_loss(_metadata, sample("--tgid %d -d 0.5", target), 64);
}

TEST(goroutines)
{
	pid_t target = spawn_workload("collect/programs/burrow");

	keep_clock_running();
	EXPECT_MATCH(" [0-9,]{5,} samples, 0 lost",
		     sample("--tgid %d -d 0.3", target));
	EXPECT_EQ(0, number_at(summary_json(), "shed_ticks"));
}

TEST(the_advised_buffer_size_ends_a_loss)
{
	pid_t target;

	keep_clock_running();
	target = spawn_workload("collect/workloads/throng 64");
	EXPECT_MATCH("no room for .*: raise --buffer-size\\.$",
		     sample("--tgid %d -d 0.1 --buffer-size 512K", target));
	expect_no_loss(_metadata, sample("--tgid %d -d 0.1", target), 64);
}

TEST_HARNESS_MAIN
