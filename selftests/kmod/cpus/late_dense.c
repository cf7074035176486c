// SPDX-License-Identifier: GPL-2.0
/* Late ticks, and a thread that computes and sleeps by turns of 100 µs. */
#include "kmod/cpus/late.h"

/*
 * To take the stack after the end of a burst would move 25 points. One deviation
 * is 0.25. The rate is modest because the workload's clock, unlike the samples,
 * counts the captures that prolong its sleeps: about 0.3 points for each 1,000 Hz.
 */
TEST_F(late, dense_bursts_have_their_share)
{
	if (on_debug_kernel())
		SKIP(return, TOO_SLOW);
	expect_true_shares(_metadata,
			   spawn_workload(CYCLE " 1 busy 100 asleep 100 2>%s",
					  FINDINGS),
			   500, 80);
}

TEST_HARNESS_MAIN
