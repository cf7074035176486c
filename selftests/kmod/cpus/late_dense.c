// SPDX-License-Identifier: GPL-2.0
/* Late ticks, and a thread that computes and sleeps by turns of 100 µs. */
#include "kmod/cpus/late.h"

static pid_t spawn_bursts(void)
{
	return spawn_workload(CYCLE " 1 busy 100 asleep 100 2>%s", FINDINGS);
}

/* To take the stack after the end of a burst would move 25 points. One deviation is 0.25. */
TEST_F(late, dense_bursts_have_their_share)
{
	if (on_debug_kernel())
		SKIP(return, TOO_SLOW);
	expect_true_shares(_metadata, spawn_bursts(), 500, 80);
}

/*
 * At this rate the captures prolong the sleeps by nearly 3 points, so the workload
 * has one share when it is alone and another when it is sampled. A tick seldom falls
 * just after another, so the samples see only part of the difference. They are not
 * within 1 point of either share, but must not lie beyond them.
 */
TEST_F(late, a_rate_that_disturbs_the_bursts_gives_a_share_in_between)
{
	struct shares shares;
	double alone;

	if (on_debug_kernel())
		SKIP(return, TOO_SLOW);
	alone = own_share(spawn_bursts(), 2);
	shares = sample_shares(_metadata, spawn_bursts(), 4000, 10);
	EXPECT_WITHIN(shares.own, alone, shares.sampled);
}

TEST_HARNESS_MAIN
