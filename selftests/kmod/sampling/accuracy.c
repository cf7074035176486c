// SPDX-License-Identifier: GPL-2.0
/* Shares of time against those that the workload was built to have. */
#include "lib/harness.h"
#include "lib/sampled.h"
#include "profile/profile.h"

#define CYCLE "kmod/sampling/workloads/cycle"
#define PERIOD_US 10000
#define THREE_POINTS 0.03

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
	EXPECT_NEAR(0.5, function_share(functions, "phase_a"), THREE_POINTS);
	EXPECT_NEAR(0.25, function_share(functions, "phase_b"), THREE_POINTS);
	EXPECT_NEAR(0.125, function_share(functions, "phase_c"), THREE_POINTS);
	EXPECT_NEAR(0.125, function_share(functions, "phase_d"), THREE_POINTS);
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

/* The scheduler's own account of a thread, at one moment. */
struct reading {
	double time; /* Seconds since 1970. */
	double awake; /* Seconds that it has run or queued for a CPU. */
};

struct schedstat_log {
	pid_t pid;
	GArray *readings;
	int stop;
};

/* Reads /proc/PID/schedstat ten times a second, until told to stop. */
static void *log_schedstat(void *data)
{
	struct schedstat_log *log = data;
	g_autofree char *path = g_strdup_printf("/proc/%d/schedstat", log->pid);
	bool last;

	do {
		g_autofree char *text = NULL;
		double running_ns, queueing_ns;
		struct reading reading;

		last = g_atomic_int_get(&log->stop);
		g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
		g_assert_true(sscanf(text, "%lf %lf", &running_ns,
				     &queueing_ns) == 2);
		reading.time = (double)g_get_real_time() / G_USEC_PER_SEC;
		reading.awake = (running_ns + queueing_ns) / NSEC_PER_SEC;
		g_array_append_val(log->readings, reading);
		g_usleep(G_USEC_PER_SEC / 10);
	} while (!last);
	return NULL;
}

/* Interpolates between the two readings around @time. */
static double awake_until(const GArray *readings, double time)
{
	for (size_t i = 1; i < readings->len; i++) {
		struct reading a = g_array_index(readings, struct reading, i - 1);
		struct reading b = g_array_index(readings, struct reading, i);

		if (a.time <= time && time < b.time)
			return a.awake + (b.awake - a.awake) * (time - a.time) /
						 (b.time - a.time);
	}
	g_error("schedstat was not read around %f", time);
}

/* By schedstat, from second @from to second @to of the recorded session. */
static double share_asleep(const GArray *readings, double from, double to)
{
	/* The reports round the session's start to a second. */
	struct profile *profile __destroy(profile) =
		profile_load(RECORDING, NULL);
	double start;

	g_assert_nonnull(profile);
	start = (double)profile->session.start_realtime_ns / NSEC_PER_SEC;
	return 1 - (awake_until(readings, start + to) -
		    awake_until(readings, start + from)) /
			   (to - from);
}

TEST(waits_of_50_us_have_their_share)
{
	struct schedstat_log log = {
		.readings = g_array_new(false, false, sizeof(struct reading)),
	};
	json_t *functions, *busy, *asleep;
	double truth, sampled;
	GThread *logger;
	pid_t sampctl;

	if (on_debug_kernel())
		SKIP(return,
			   "this kernel takes longer than the wait to wake a thread");
	log.pid = spawn_workload(CYCLE " 1 busy 200 asleep 50 2>%s", FINDINGS);
	logger = g_thread_new("schedstat", log_schedstat, &log);
	sampctl = sample_begin("-p %d -F 1000 -d 6", log.pid);
	/* While sampctl started up, the workload queued behind it, unsampled. */
	kill(log.pid, SIGUSR2);
	sample_end(sampctl, 0);
	g_atomic_int_set(&log.stop, true);
	g_thread_join(logger);
	finish(log.pid, SIGUSR1);

	/* By the workload's clock: a fifth, plus the time that waking takes. */
	truth = number_at(json_array_get(findings(), 1), "share");
	EXPECT_WITHIN(0.2, 0.3, truth);
	EXPECT_NEAR(truth, function_share(view_rows("functions"), "phase_b"),
		    THREE_POINTS);

	/* For the first 2 s it may also queue behind sampctl, which reads symbols. */
	functions = view_rows("functions --from 2");
	busy = row_with(functions, "function", "phase_a");
	asleep = row_with(functions, "function", "phase_b");
	truth = share_asleep(log.readings, 2, 6);
	sampled = number_at(asleep, "sleeping") / 4000;
	TH_LOG("asleep: %.3f by schedstat, %.3f sampled", truth, sampled);
	/* The comparison means little unless the workload slept as it was told to. */
	EXPECT_NEAR(0.2, truth, THREE_POINTS);
	EXPECT_NEAR(truth, sampled, THREE_POINTS);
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
