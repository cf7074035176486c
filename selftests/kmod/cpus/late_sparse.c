// SPDX-License-Identifier: GPL-2.0
/* Late ticks beside sparse bursts, beside wake-ups, and at the end of a session. */
#include "kmod/cpus/late.h"
#include "kmod/faults/audit.h"

/*
 * The CPU stops its timer between these bursts. To miss the start of each, or to
 * take the stack after its end, would move 3 points. One deviation is 0.18.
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

/* As an idle CPU that is slow to wake does, this one takes its interrupts together. */
TEST_F(late, a_tick_behind_a_wake_up_finds_the_thread_asleep)
{
	pid_t cycle = spawn_workload(CYCLE " 1 nap 2000");
	json_t *thread;

	if (on_debug_kernel())
		SKIP(return, TOO_SLOW);
	output_of("cd /sys/module/timer_probe/parameters; echo 0 >delay_ns; echo $(cut -d, -f1 functions),0x$(awk '$3 == \"hrtimer_wakeup\" { print $1 }' /proc/kallsyms) >functions; echo 1000000 >wake_latency_ns");
	sample("-p %d -F 500 -d 2.5", cycle);
	finish(cycle, SIGKILL);
	thread = top_row("threads");
	/* A third of the ticks fall between the end of a nap and its wake-up. */
	EXPECT_GT(number_at(thread, "samples") / 50,
		  number_at(thread, "runnable"));
}

/* Two ticks are then often due as the session stops. */
TEST_F(late, no_tick_is_left_behind_at_a_stop)
{
	pid_t cycle = spawn_workload(CYCLE " 1 busy 1000");

	output_of("echo 900000 >/sys/module/timer_probe/parameters/delay_ns");
	for (int round = 0; round < 60; round++) {
		struct audit *audit __destroy(audit) = audit_process(cycle, 1000);

		g_usleep(12000 + 17 * round);
		audit_finish(audit);
		EXPECT_EQ(1, audit_all_threads(audit, cycle));
	}
}

static u64 lost_outright;

static void count_lost_outright(const struct event *samples)
{
	for (u32 i = 0; i < samples->nr_runs; i++) {
		if (samples->runs[i].state == STACKSAMPLER_STATE_LOST &&
		    !(samples->flags & STACKSAMPLER_F_SHED))
			lost_outright += samples->runs[i].count;
	}
}

/* A CPU that is too busy for every tick is often late for the one that it takes. */
TEST_F(late, ticks_that_were_shed_are_not_late_as_well)
{
	struct audit *audit __destroy(audit) =
		audit_process(spawn_workload(CYCLE " 1 busy 1000"), 500);

	ASSERT_TRUE(session_shed(audit->transport, true, 1, NULL));
	audit_run(audit, 0);
	audit->observe = count_lost_outright;
	output_of("cd /sys/module/timer_probe/parameters; echo $(cut -d, -f1 functions),0x$(awk '$3 == \"ss_clock_fire\" { print $1 }' /proc/kallsyms) >functions; echo 7000000 >delay_ns");
	audit_run(audit, 2000);
	audit_finish(audit);
	EXPECT_LT(0, audit->status.late_ticks);
	EXPECT_EQ(0, lost_outright);
	/* What is left gives the true rate, and a tick is taken each second. */
	EXPECT_GT(audit->status.ticks - 2,
		  audit->status.late_ticks + audit->status.shed_ticks);
}

TEST_HARNESS_MAIN
