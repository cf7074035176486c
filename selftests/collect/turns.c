// SPDX-License-Identifier: GPL-2.0
/* What share of the one CPU a thread gets in turns, by the kernel's own clocks. */
#include <linux/sched.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "collect/pacer.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "util/clock.h"
#include "util/turns.h"

#define CROWD 400

static double share_of_cpu(u64 length_ns)
{
	u64 start_ns = now_ns(), cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	while (now_ns() - start_ns < length_ns)
		turns_rest();
	return (double)(clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns) /
	       (double)(now_ns() - start_ns);
}

static void *yield_until_told(void *stop)
{
	while (!g_atomic_int_get((int *)stop))
		sched_yield();
	return GINT_TO_POINTER(sched_getscheduler(0));
}

TEST(a_thread_takes_a_third_unless_it_is_in_a_hurry)
{
	turns_take(true);
	EXPECT_NEAR(0.33, share_of_cpu(NSEC_PER_SEC / 10), 0.03);
	turns_hurry(true);
	EXPECT_LT(0.9, share_of_cpu(NSEC_PER_SEC / 50));
	turns_hurry(false);
	turns_take(false);
	EXPECT_EQ(SCHED_OTHER, sched_getscheduler(0));
	EXPECT_LT(0.9, share_of_cpu(NSEC_PER_SEC / 50));
}

TEST(it_leaves_the_time_after_a_tick_to_the_module)
{
	u64 gap_ns = NSEC_PER_SEC / 10;

	turns_take(true);
	turns_avoid(now_ns() - 5 * gap_ns, gap_ns);
	EXPECT_GT(0.05, share_of_cpu(gap_ns / 4));
	EXPECT_NEAR(0.33, share_of_cpu(gap_ns / 2), 0.05);
}

TEST(it_leaves_no_time_to_ticks_before_the_first)
{
	u64 gap_ns = NSEC_PER_SEC / 10;

	turns_take(true);
	turns_avoid(now_ns() + 3 * gap_ns, gap_ns);
	EXPECT_NEAR(0.33, share_of_cpu(2 * gap_ns), 0.03);
}

TEST(threads_that_are_there_already_change_too)
{
	int stop = 0;
	GThread *other = g_thread_new("other", yield_until_told, &stop);

	turns_take(true);
	g_atomic_int_set(&stop, 1);
	EXPECT_EQ(SCHED_RR, GPOINTER_TO_INT(g_thread_join(other)));
}

TEST(a_policy_that_the_user_gave_stays)
{
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}));
	turns_take(true);
	EXPECT_EQ(SCHED_BATCH, sched_getscheduler(0));
	turns_take(false);
	EXPECT_EQ(SCHED_BATCH, sched_getscheduler(0));
}

TEST(none_are_taken_under_a_limit_that_would_kill)
{
	ASSERT_EQ(0,
		  setrlimit(RLIMIT_RTTIME, &(struct rlimit){ 200000, 200000 }));
	turns_take(true);
	EXPECT_EQ(SCHED_OTHER, sched_getscheduler(0));
}

TEST(nor_without_the_right_to_be_real_time)
{
	ASSERT_EQ(0, setrlimit(RLIMIT_RTPRIO, &(struct rlimit){}));
	ASSERT_EQ(0, setuid(1));
	turns_take(true);
	EXPECT_LT(0.9, share_of_cpu(NSEC_PER_SEC / 50));
}

/* The first process of a PID namespace gives a child its own number outside. */
static int policy_of_namesake(void)
{
	pid_t outer = atoi(g_file_read_link("/proc/self", NULL));
	struct clone_args args = {
		.exit_signal = SIGCHLD,
		.set_tid = (uintptr_t)&outer,
		.set_tid_size = 1,
	};
	pid_t namesake = syscall(SYS_clone3, &args, sizeof(args));

	if (!namesake)
		pause();
	g_assert_cmpint(outer, ==, namesake);
	turns_take(true);
	return sched_getscheduler(namesake);
}

TEST(no_stranger_changes_if_proc_is_of_another_namespace)
{
	int status;

	ASSERT_EQ(0, unshare(CLONE_NEWPID));
	if (!fork())
		_exit(policy_of_namesake());
	wait(&status);
	EXPECT_EQ(W_EXITCODE(SCHED_OTHER, 0), status);
}

TEST(hundreds_of_runnable_threads_are_a_crowd)
{
	struct sched_param urgent = { .sched_priority = 1 };
	GThread *crowd[CROWD];
	int stop = 0;

	EXPECT_FALSE(cpus_are_crowded());
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK,
					&urgent));
	for (int i = 0; i < CROWD; i++)
		crowd[i] = g_thread_new("crowd", yield_until_told, &stop);
	EXPECT_TRUE(cpus_are_crowded());
	g_atomic_int_set(&stop, 1);
	for (int i = 0; i < CROWD; i++)
		g_thread_join(crowd[i]);
}

TEST(the_first_drain_outranks_threads_that_could_become_a_crowd)
{
	struct pacer few = {}, many = {};

	pacer_start(&few, 100, 10);
	EXPECT_EQ(SCHED_OTHER, sched_getscheduler(0));
	pacer_start(&many, 100, CROWD);
	EXPECT_EQ(SCHED_RR, sched_getscheduler(0));
	EXPECT_LT(0.9, share_of_cpu(NSEC_PER_SEC / 50));

	/* They turn out to be idle. */
	pacer_drain_begin(&many);
	EXPECT_FALSE(pacer_drain_end(&many, NULL, &(struct session_status){},
				     CROWD, 0));
	EXPECT_EQ(SCHED_OTHER, sched_getscheduler(0));
}

TEST_HARNESS_MAIN
