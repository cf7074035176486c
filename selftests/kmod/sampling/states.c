// SPDX-License-Identifier: GPL-2.0
/* Every state that a thread can be in, and that being sampled changes none. */
#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "lib/thread_state.h"
#include "util/clock.h"

#define SLEEPERS "kmod/sampling/workloads/sleepers"

/* Samples for a second, in all of which each of @threads must be in @state. */
static void expect_always(struct __test_metadata *_metadata, pid_t pid,
			  size_t threads, const char *state)
{
	json_t *rows;

	sample("-p %d -d 1", pid);
	rows = view_rows("threads");
	EXPECT_EQ(threads, json_array_size(rows));
	EXPECT_EQ(100 * threads, sum_at(rows, "samples"));
	EXPECT_EQ(100 * threads, sum_at(rows, state));
	EXPECT_EQ(100 * threads, sum_at(rows, "whole"));
}

TEST(blocked_since_before_the_start)
{
	pid_t pid = spawn_workload(SLEEPERS " 2");
	json_t *wait;

	await_state(pid, 'S');
	expect_always(_metadata, pid, 2, "sleeping");
	wait = top_row("waits --thread sleeper");
	EXPECT_EQ(100, number_at(wait, "samples"));
	EXPECT_MATCH(";sleeper;wait_forever;.*cond_wait",
		     stack_at(wait, "user_stack"));
	EXPECT_MATCH("^(entry_SYSCALL_64|el0t_64_sync).*futex_wait",
		     stack_at(wait, "kernel_stack"));
}

TEST(uninterruptible)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/vforker");

	await_state(pid, 'D');
	expect_always(_metadata, pid, 1, "uninterruptible");
	EXPECT_MATCH(";main;wait_for_child;",
		     stack_at(top_row("waits"), "user_stack"));
}

TEST(stopped)
{
	pid_t pid = spawn_workload(SLEEPERS " 3");

	kill(pid, SIGSTOP);
	await_state(pid, 'T');
	expect_always(_metadata, pid, 3, "stopped");
	EXPECT_STREQ("stopped", text_at(summary_json(), "verdict"));
	EXPECT_EQ('T', live_state(pid));
}

TEST(frozen_cgroup)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/cycle 2 busy 1000");

	confine(pid, "cgroup.freeze", "1");
	await_state(pid, 'S');
	expect_always(_metadata, pid, 2, "stopped");
	EXPECT_MATCH("freezer", text_at(top_row("waits"), "kind"));
}

/* This freezer changes the state of a sleeper without waking it. */
TEST(frozen_and_thawed_by_cgroup_v1)
{
	pid_t pid = spawn_workload(SLEEPERS " 1"), sampctl;
	g_autofree char *root = g_strdup(scratch_path("freezer"));
	double frozen_ticks;
	json_t *thread;
	u64 frozen_ns;

	output_of("mkdir %1$s && mount -t cgroup -o freezer none %1$s && mkdir -p %1$s/cold && echo %2$d >%1$s/cold/cgroup.procs",
		  root, pid);
	ASSERT_EQ(0, chdir(root));
	sampctl = sample_begin("-p %d", pid);
	sleep(1);
	ASSERT_TRUE(write_setting("cold/freezer.state", "FROZEN"));
	frozen_ns = now_ns();
	sleep(2);
	ASSERT_TRUE(write_setting("cold/freezer.state", "THAWED"));
	frozen_ticks = (now_ns() - frozen_ns) * 100.0 / NSEC_PER_SEC;
	sleep(1);
	ASSERT_EQ(0, chdir(scratch_path(".")));
	sample_end(sampctl, SIGINT);
	finish(pid, SIGKILL);
	output_of("rmdir %1$s/cold && umount %1$s", root);

	thread = top_row("threads");
	/* Either end is noticed up to a drain late, which is ten ticks. */
	EXPECT_NEAR(frozen_ticks, number_at(thread, "stopped"), 12);
	EXPECT_EQ(0, number_at(thread, "uninterruptible"));
	EXPECT_EQ(number_at(thread, "samples"), number_at(thread, "whole"));
	EXPECT_MATCH("freezer",
		     text_at(top_row("waits --state stopped"), "kind"));
}

TEST(queueing_is_runnable)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/cycle 4 busy 1000");
	const char *summary = sample("-p %d -d 10", pid);
	json_t *threads, *thread;
	size_t i;

	finish(pid, SIGKILL);
	threads = view_rows("threads");
	EXPECT_MATCH("^Mostly queueing for a CPU:", summary);
	/* One CPU: exactly one of the four is on it at each tick. */
	EXPECT_NEAR(1000, sum_at(threads, "running"), 10);
	EXPECT_NEAR(3000, sum_at(threads, "runnable"), 10);
	EXPECT_EQ(0, sum_at(threads, "sleeping"));
	json_array_foreach(threads, i, thread)
		EXPECT_NEAR(250, number_at(thread, "running"), 60);
}

/* The CPU time of the processes that are older than @pid: the kernel's, mostly. */
static double seconds_of_older_processes(pid_t pid)
{
	double seconds = 0;
	clockid_t clock;

	while (--pid) {
		if (!clock_getcpuclockid(pid, &clock))
			seconds += (double)clock_ns(clock) / NSEC_PER_SEC;
	}
	return seconds;
}

/*
 * At this rate sampctl takes the only CPU from the workload for several percent of
 * the time, and for several times more on the debug kernel. Those ticks must count
 * as running. The workload does queue behind other tasks, which on the debug kernel
 * run for long enough to matter. Their time is excused there, but only up to a
 * tenth of the ticks: any more could hide sampctl's share.
 */
TEST(sampler_does_not_make_running_runnable)
{
	const double most_excused = on_debug_kernel() ? 400 : 0;
	pid_t pid = spawn_workload("kmod/sampling/workloads/cycle 1 busy 1000");
	double before = seconds_of_older_processes(pid);
	const char *summary = sample("-p %d -F 2000 -d 2", pid);
	double others = 2000 * MAX(seconds_of_older_processes(pid) - before, 0);

	finish(pid, SIGKILL);
	TH_LOG("other tasks ran for %.0f ticks, and sampctl for %.0f", others,
	       2000 * number_at(summary_json(), "tool_cost_seconds"));
	EXPECT_MATCH("^Mostly computing:", summary);
	EXPECT_WITHIN(3980 - MIN(others, most_excused), 4000,
		      number_at(top_row("threads"), "running"));
}

/* A thread that wakes while sampctl has the only CPU queues behind it. */
TEST(start_up_is_over_before_a_short_session)
{
	pid_t pid = spawn_workload(
		"kmod/sampling/workloads/cycle 1 busy 100 asleep 400");
	double cost;

	if (on_debug_kernel())
		SKIP(return, "draining alone takes much of this kernel's time");
	sample("-p %d -d 1", pid);
	finish(pid, SIGKILL);
	cost = number_at(summary_json(), "tool_cost_seconds");
	TH_LOG("sampctl took %.1f%% of the session, and the thread queued for %.0f%%",
	       100 * cost, number_at(top_row("threads"), "runnable"));
	EXPECT_WITHIN(0, 0.1, cost);
	EXPECT_WITHIN(0, 15, number_at(top_row("threads"), "runnable"));
}

TEST(timeouts_end_on_time)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/timeouts 2>%s",
				   FINDINGS);
	pid_t sampctl = sample_begin("-p %d -F 1000", pid);
	json_t *calls, *call, *threads;
	size_t i;

	ASSERT_EQ(0, finish(pid, SIGUSR1));
	sample_end(sampctl, 0);
	calls = findings();
	threads = view_rows("threads");
	ASSERT_EQ(4, json_array_size(calls));
	json_array_foreach(calls, i, call) {
		json_t *thread = row_with(threads, "name", text_at(call, "call"));

		EXPECT_EQ(1, number_at(call, "timed_out"));
		EXPECT_EQ(1, number_at(call, "sleeps"));
		/* The kernel allows itself 0.1%, and then the CPU may be taken. */
		EXPECT_WITHIN(1000, 1010, number_at(call, "ms"));
		EXPECT_NEAR(1000, number_at(thread, "sleeping"), 3);
	}
}

TEST_HARNESS_MAIN
