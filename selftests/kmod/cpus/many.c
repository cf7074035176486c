// SPDX-License-Identifier: GPL-2.0
/* What needs more than two CPUs to go wrong. */
#include "kmod/cpus/shares.h"
#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"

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

static u32 lock_waits, waits_without_lock;

/* The clerks sleep uninterruptibly for the mutex, and for nothing else. */
static void count_lock_waits(const struct event *event)
{
	if (!event->captured || !event->in_syscall ||
	    strcmp(event->name, "clerk"))
		return;
	for (u32 i = 0; i < event->nr_runs; i++) {
		if (event->runs[i].state == STACKSAMPLER_STATE_UNINTERRUPTIBLE) {
			lock_waits++;
			waits_without_lock += !event->lock;
		}
	}
}

/* With PREEMPT_RT, the waiters also contend for a spinlock at the same address. */
TEST(a_hot_mutex_stays_known)
{
	struct audit *audit __destroy(audit) = NULL;
	pid_t staff;

	ASSERT_TRUE(load_warehouse());
	staff = spawn_workload(
		"kmod/warehouse/workloads/staff go 'clerk*12=busy_mutex:0:1+'");
	audit = audit_process(staff, 1000);
	audit->observe = count_lock_waits;
	kill(staff, SIGUSR1);
	while (lock_waits < 20000)
		audit_run(audit, 100);
	audit_finish(audit);
	EXPECT_EQ(0, waits_without_lock);
}

TEST_HARNESS_MAIN
