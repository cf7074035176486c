// SPDX-License-Identifier: GPL-2.0
/* Late ticks, and bursts so far apart that the CPU stops its timer between them. */
#include "kmod/cpus/late.h"

/*
 * To miss the start of each burst, or to take the stack after its end, would
 * move 3 points. One deviation is 0.18.
 */
TEST_F(late, sparse_bursts_have_their_share)
{
	if (on_debug_kernel())
		SKIP(return, TOO_SLOW);
	expect_true_shares(_metadata,
			   spawn_workload(CYCLE " 1 busy 100 asleep 1400 2>%s",
					  FINDINGS),
			   4000, 4);
}

TEST_HARNESS_MAIN
