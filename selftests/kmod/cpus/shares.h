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

struct shares {
	double own;
	double sampled;
};

static inline struct shares sample_shares(struct __test_metadata *_metadata,
					  pid_t cycle, int hz, int seconds)
{
	pid_t sampctl = sample_begin("-p %d -F %d", cycle, hz);
	struct shares shares = { .own = own_share(cycle, seconds) };
	double computing, sleeping;
	json_t *functions;

	sample_end(sampctl, 0);
	functions = view_rows("functions");
	computing = function_share(functions, "phase_a");
	sleeping = function_share(functions, "phase_b");
	shares.sampled = computing / (computing + sleeping);
	TH_LOG("computing: %.4f by its own clock, %.4f sampled; %.0f samples, %.0f lost",
	       shares.own, shares.sampled, number_at(summary_json(), "samples"),
	       number_at(summary_json(), "lost"));
	return shares;
}

static inline void expect_true_shares(struct __test_metadata *_metadata,
				      pid_t cycle, int hz, int seconds)
{
	struct shares shares = sample_shares(_metadata, cycle, hz, seconds);

	EXPECT_NEAR(shares.own, shares.sampled, ONE_POINT);
}

#endif
