/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the sampled shares of a cycle of two phases with its own measure. */
#ifndef SELFTESTS_CPUS_SHARES_H
#define SELFTESTS_CPUS_SHARES_H

#include "lib/harness.h"
#include "lib/sampled.h"

#define CYCLE "kmod/sampling/workloads/cycle"
#define ONE_POINT 0.01

/* @cycle is a workload that reports to FINDINGS. It is ended. */
static inline double own_share(pid_t cycle, int seconds)
{
	kill(cycle, SIGUSR2);
	sleep(seconds);
	finish(cycle, SIGUSR1);
	return number_at(json_array_get(findings(), 0), "share");
}

static inline void expect_true_shares(struct __test_metadata *_metadata,
				      pid_t cycle, int hz, int seconds)
{
	pid_t sampctl = sample_begin("-p %d -F %d", cycle, hz);
	double truth, computing, sleeping;
	json_t *functions;

	truth = own_share(cycle, seconds);
	sample_end(sampctl, 0);
	functions = view_rows("functions");
	computing = function_share(functions, "phase_a");
	sleeping = function_share(functions, "phase_b");
	TH_LOG("computing: %.4f by its own clock, %.4f sampled; %.0f samples, %.0f lost",
	       truth, computing / (computing + sleeping),
	       number_at(summary_json(), "samples"),
	       number_at(summary_json(), "lost"));
	EXPECT_NEAR(truth, computing / (computing + sleeping), ONE_POINT);
}

#endif
