// SPDX-License-Identifier: GPL-2.0
/* Late ticks, and a thread that computes and sleeps by turns of 100 µs. */
#include "kmod/cpus/late.h"

static pid_t spawn_bursts(void)
{
	return spawn_workload(CYCLE " 1 busy 100 asleep 100 2>%s", FINDINGS);
}

/*
 * To take the stack after the end of a burst would move 25 points. One deviation
 * is 0.25.
 */
TEST_F(late, dense_bursts_have_their_share)
{
	double alone;

	if (on_debug_kernel())
		SKIP(return, TOO_SLOW);
	alone = own_share(spawn_bursts(), 2);
	TH_LOG("alone %.4f", alone);
	expect_true_shares(_metadata, spawn_bursts(), 4000, 10);
}

TEST_HARNESS_MAIN
