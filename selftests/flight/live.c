// SPDX-License-Identifier: GPL-2.0
/* The flight recorder, on 10 s of short waits with two stalls of 300 ms. */
#include "lib/harness.h"
#include "lib/sampled.h"

/* Runs the workload to its end, and returns the summary's data. */
static json_t *fly(const char *options)
{
	pid_t pid =
		spawn_workload("waits/workloads/stall 9000 4000 2>%s", FINDINGS);
	pid_t sampctl = sample_begin("-p %d --keep 1s %s", pid, options);

	g_assert_cmpint(finish(pid, SIGUSR1), ==, 0);
	sample_end(sampctl, 0);
	return summary_json();
}

static size_t triggers_in(json_t *summary)
{
	return json_array_size(json_object_get(summary, "triggers"));
}

TEST(saves_the_window_around_each_stall)
{
	json_t *summary =
		fly("--trigger-wait 200ms --trigger-function fetch_block");
	json_t *wait = top_row("waits --include fetch_block");

	ASSERT_EQ(2, json_array_size(findings()));
	EXPECT_EQ(2, triggers_in(summary));
	EXPECT_NEAR(0.3, number_at(wait, "longest_seconds"), 0.01);
	/* Twice the stall and a second around it, of every thread, and no more. */
	EXPECT_NEAR(260, number_at(top_row("threads -t stall"), "samples"), 30);
	EXPECT_NEAR(260, number_at(top_row("threads -t janitor"), "samples"), 30);
}

TEST(saves_nothing_without_a_long_wait)
{
	json_t *summary = fly(
		"--trigger-wait 400ms --thread stall --trigger-exclude await_go");

	EXPECT_EQ(0, triggers_in(summary));
	EXPECT_EQ(0, number_at(summary, "samples"));
}

TEST_HARNESS_MAIN
