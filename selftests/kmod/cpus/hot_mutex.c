// SPDX-License-Identifier: GPL-2.0
/* Many CPUs contend for one kernel mutex. */
#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "lib/sampled.h"

/* Eight spinning CPUs that share one of the host's see only 40 such waits a second. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 1500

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
