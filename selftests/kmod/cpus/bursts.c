// SPDX-License-Identifier: GPL-2.0
/*
 * A thread on each of many CPUs computes and sleeps by turns of 100 µs. The guest
 * counts instructions: an emulator on a busy host takes far longer than a turn to
 * deliver a timer's interrupt.
 */
#include "kmod/cpus/shares.h"

TEST(bursts_of_100_us_have_their_share)
{
	expect_true_shares(_metadata,
			   spawn_workload(CYCLE " %ld burst 100 nap 100 2>%s",
					  sysconf(_SC_NPROCESSORS_ONLN), FINDINGS),
			   400, 15);
	/* The comparison means little unless both phases had a good part. */
	EXPECT_WITHIN(0.1, 0.9,
		      number_at(json_array_get(findings(), 0), "share"));
}

TEST_HARNESS_MAIN
