// SPDX-License-Identifier: GPL-2.0
/* Shares of time against those that the workload was built to have. */
#include "lib/harness.h"
#include "lib/sampled.h"

#define CYCLE "kmod/sampling/workloads/cycle"
#define PERIOD_US 10000
#define THREE_POINTS 0.03

static double share_of(json_t *functions, const char *name)
{
	return number_at(row_with(functions, "function", name), "share");
}

/* Samples at 100 Hz for 40 s. @odd and @even say what the phases do. */
static void expect_shares(struct __test_metadata *_metadata, const char *odd,
			  const char *even, int us)
{
	pid_t pid = spawn_workload(CYCLE " 1 %s %d %s %d %s %d %s %d", odd,
				   us / 2, even, us / 4, odd, us / 8, even,
				   us / 8);
	json_t *functions;

	sample("-p %d -d 40", pid);
	finish(pid, SIGKILL);
	functions = view_rows("functions");
	EXPECT_NEAR(4000, number_at(top_row("threads"), "samples"), 1);
	EXPECT_NEAR(0.5, share_of(functions, "phase_a"), THREE_POINTS);
	EXPECT_NEAR(0.25, share_of(functions, "phase_b"), THREE_POINTS);
	EXPECT_NEAR(0.125, share_of(functions, "phase_c"), THREE_POINTS);
	EXPECT_NEAR(0.125, share_of(functions, "phase_d"), THREE_POINTS);
}

TEST(shares_asleep)
{
	expect_shares(_metadata, "asleep", "asleep", 136000);
}

TEST(shares_busy)
{
	expect_shares(_metadata, "busy", "busy", 7304);
}

TEST(shares_asleep_in_step_with_the_period)
{
	expect_shares(_metadata, "asleep", "asleep", PERIOD_US);
}

TEST(shares_busy_in_step_with_the_period)
{
	expect_shares(_metadata, "busy", "busy", PERIOD_US);
}

TEST(shares_mixed_in_step_with_the_period)
{
	expect_shares(_metadata, "busy", "asleep", PERIOD_US);
}

/*
 * A fifth, less the work of falling asleep. PREEMPT_RT wakes a sleeper later, from
 * a thread: /proc/PID/schedstat then leaves 0.209 of the time to sleep.
 */
static double expected_share_asleep(void)
{
	return strstr(output_of("uname -v"), "PREEMPT_RT") ? 0.21 : 0.19;
}

TEST(waits_of_50_us_have_their_share)
{
	pid_t pid = spawn_workload(CYCLE " 1 busy 200 asleep 50 2>%s", FINDINGS);
	json_t *functions, *busy, *asleep;
	double truth;

	sample("-p %d -F 1000 -d 6", pid);
	finish(pid, SIGUSR1);
	if (on_debug_kernel())
		SKIP(return,
			   "this kernel takes longer than the wait to wake a thread");
	/* A fifth, and the time that waking takes. */
	truth = number_at(json_array_get(findings(), 1), "share");
	EXPECT_WITHIN(0.2, 0.3, truth);
	EXPECT_NEAR(truth, share_of(view_rows("functions"), "phase_b"),
		    THREE_POINTS);

	/* Until then it also queues, on the one CPU, while sampctl reads symbols. */
	functions = view_rows("functions --from 2");
	busy = row_with(functions, "function", "phase_a");
	asleep = row_with(functions, "function", "phase_b");
	EXPECT_NEAR(expected_share_asleep(),
		    number_at(asleep, "sleeping") / 4000, THREE_POINTS);
	EXPECT_EQ(0, number_at(busy, "sleeping"));
}

/* Whether each sample, in the order of time, has @function on its stack. */
static GArray *hits_of(const char *function)
{
	const char *script =
		output_of("sampctl export %s --format perf-script", RECORDING);
	GArray *hits = g_array_new(false, false, sizeof(bool));
	const char *end;

	for (; (end = strstr(script, "\n\n")); script = end + 2) {
		bool hit = g_strstr_len(script, end - script, function);

		g_array_append_val(hits, hit);
	}
	return hits;
}

TEST(hits_are_binomial)
{
	/* Of 0 to 3 hits in 10 trials, each with a chance of 0.3. */
	static const double expected[] = { 0.028, 0.121, 0.233, 0.267 };
	const int groups = 1000;
	/* The period is 25 cycles exactly, so a regular tick would lock on. */
	pid_t pid = spawn_workload(CYCLE " 1 busy 120 busy 280");
	int histogram[11] = {};
	GArray *hits;

	sample("-p %d -d 101", pid);
	finish(pid, SIGKILL);
	hits = hits_of("phase_a");
	ASSERT_GE(hits->len, 10U * groups);
	for (int group = 0; group < groups; group++) {
		int count = 0;

		for (int i = 0; i < 10; i++)
			count += g_array_index(hits, bool, 10 * group + i);
		histogram[count]++;
	}
	for (size_t count = 0; count < G_N_ELEMENTS(expected); count++) {
		double p = expected[count], sigma = sqrt(p * (1 - p) / groups);

		EXPECT_NEAR(p, (double)histogram[count] / groups, 4.5 * sigma);
	}
}

TEST_HARNESS_MAIN
