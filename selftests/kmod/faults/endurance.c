// SPDX-License-Identifier: GPL-2.0
/* The scenarios that take minutes under emulation. */
#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/harness.h"

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 3000

TEST(ten_thousand_threads_at_the_highest_rate)
{
	struct session_request request = {
		.tgids = { spawn_workload("kmod/sampling/workloads/sleepers 10000"),
			   spawn_workload(
				   "kmod/sampling/workloads/cycle 50 asleep 100000 busy 50") },
		.nr_tgids = 2,
		.hz = STACKSAMPLER_MAX_HZ,
	};
	struct audit *audit __destroy(audit) = audit_start(&request);
	const struct session_status *status = &audit->status;
	u64 lost;

	audit_run(audit, 25 * 1000); /* Enough for a soft lockup report. */
	audit_finish(audit);
	EXPECT_EQ(10000, audit_all_threads(audit, request.tgids[0]));
	EXPECT_LE(50, audit_all_threads(audit, request.tgids[1]));

	lost = audit_total(audit, STACKSAMPLER_STATE_LOST);
	TH_LOG("%" PRIu64 " ticks: %" PRIu64 " late, %" PRIu64 " shed; %" PRIu64
	       " captures dropped, %" PRIu64 " samples lost",
	       status->ticks, status->late_ticks, status->shed_ticks,
	       status->dropped, lost);
	if (lost)
		EXPECT_LT(0, status->late_ticks + status->shed_ticks +
				     status->dropped);
	finish(request.tgids[0], SIGKILL);
}

static bool cycle(pid_t target, int times)
{
	for (int i = 0; i < times; i++) {
		struct audit *audit = audit_process(target, 1000);

		audit_run(audit, 10);
		/* Every other reader closes its socket without stopping its session. */
		if (i % 2)
			audit_finish(audit);
		audit_destroy(audit);
		if (!unload_module() || !load_module())
			return false;
	}
	return true;
}

TEST(five_hundred_loads)
{
	pid_t target = spawn_workload(
		"kmod/sampling/workloads/cycle 3 asleep 3000 busy 100");
	long before;

	ASSERT_TRUE(cycle(target, 10));
	before = memory_kib("VmallocUsed:");
	ASSERT_TRUE(cycle(target, 490));
	/* A leak of a page a cycle would show. kmemleak finds smaller ones. */
	EXPECT_GT(before + 490 * 4, memory_kib("VmallocUsed:"));
}

TEST_HARNESS_MAIN
