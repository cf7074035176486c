// SPDX-License-Identifier: GPL-2.0
/* Threads that run are sampled, on whichever CPU. */
#include "lib/harness.h"
#include "lib/sampled.h"

TEST(each_cpu_is_sampled)
{
	pid_t first = spawn_workload("kmod/sampling/workloads/cycle 1 busy 1000");
	pid_t second =
		spawn_workload("kmod/sampling/workloads/cycle 1 busy 1000");
	json_t *threads, *thread;
	size_t i;

	output_of("taskset -pc 0 %d && taskset -pc 1 %d", first, second);
	sample("-p %d -p %d -d 1", first, second);
	finish(first, SIGKILL);
	finish(second, SIGKILL);
	threads = view_rows("threads");
	ASSERT_EQ(2, json_array_size(threads));
	json_array_foreach(threads, i, thread) {
		double samples = number_at(thread, "samples");

		/* A busy host may hold the guest up, and those ticks are lost. */
		EXPECT_NEAR(100, samples + number_at(thread, "lost"), 1);
		EXPECT_WITHIN(samples / 2, samples, number_at(thread, "running"));
		EXPECT_EQ(samples, number_at(thread, "whole"));
	}
}

/* A thread often falls asleep between a tick and the timer's interrupt. */
TEST(no_sample_has_the_stack_of_another_state)
{
	pid_t pid = spawn_workload(
		"kmod/sampling/workloads/cycle 3 busy 500 asleep 1500");
	json_t *functions;

	sample("-p %d -F 200 -d 2", pid);
	finish(pid, SIGKILL);
	functions = view_rows("functions");
	EXPECT_EQ(0, number_at(row_with(functions, "function", "phase_a"),
			       "sleeping"));
	EXPECT_LT(0, number_at(row_with(functions, "function", "phase_b"),
			       "sleeping"));
	EXPECT_NEAR(3 * 400,
		    sum_at(view_rows("threads"), "samples") +
			    number_at(summary_json(), "lost"),
		    3);
}

/* One thread's wake-up often begins before the other has left its CPU. */
TEST(a_wait_that_is_being_ended_keeps_its_state)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/rally");

	sample("-p %d -F 1000 -d 3", pid);
	finish(pid, SIGKILL);
	EXPECT_LT(0, sum_at(view_rows("threads --include volley"), "sleeping"));
	EXPECT_EQ(0, sum_at(view_rows("threads --include volley"),
			    "uninterruptible"));
}

TEST_HARNESS_MAIN
