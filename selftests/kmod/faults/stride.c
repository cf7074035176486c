// SPDX-License-Identifier: GPL-2.0
/* A reader that asks for one tick in so many, and the worker that it waits for. */
#include <sched.h>
#include <sys/resource.h>

#include "kmod/faults/audit.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define HZ 200

static GArray *taken;

/* The spinning thread is sampled at each tick that is taken. */
static void note_taken(const struct event *samples)
{
	u64 tick = samples->tick;

	for (u32 i = 0; i < samples->nr_runs; i++) {
		for (u64 end = tick + samples->runs[i].count; tick < end; tick++) {
			if (samples->runs[i].state != STACKSAMPLER_STATE_LOST)
				g_array_append_val(taken, tick);
		}
	}
}

static u64 gap_before(u32 index)
{
	return g_array_index(taken, u64, index) -
	       g_array_index(taken, u64, index - 1);
}

FIXTURE(stride)
{
	pid_t target;
	struct audit *audit;
};

FIXTURE_SETUP(stride)
{
	taken = g_array_new(FALSE, FALSE, sizeof(u64));
	self->target = spawn_spinner();
	self->audit = audit_process(self->target, HZ);
	self->audit->observe = note_taken;
}

FIXTURE_TEARDOWN(stride)
{
	audit_destroy(self->audit);
	kill(self->target, SIGKILL);
}

TEST_F(stride, no_gap_is_out_of_step_when_it_changes)
{
	static const u32 strides[] = { 7, 13, 3, 1 };
	u32 next = 1;

	for (size_t i = 0; i < G_N_ELEMENTS(strides); i++) {
		ASSERT_TRUE(session_shed(self->audit->transport, false,
					 strides[i], NULL));
		audit_run(self->audit, 300);
	}
	audit_finish(self->audit);
	EXPECT_EQ(1, audit_all_threads(self->audit, self->target));
	EXPECT_EQ(self->audit->status.ticks - taken->len,
		  self->audit->status.shed_ticks);

	while (next < taken->len && gap_before(next) == 1)
		next++;
	for (size_t i = 0; i < G_N_ELEMENTS(strides); i++) {
		u32 first = next;

		while (next < taken->len && gap_before(next) == strides[i])
			next++;
		EXPECT_LE(first + 3, next) TH_LOG("stride %u", strides[i]);
	}
	EXPECT_EQ(taken->len, next);
}

static u32 nr_bursts, nr_underweight;

static void weigh_bursts(const struct event *samples)
{
	for (u32 i = 0; i < samples->nr_runs; i++) {
		if (samples->runs[i].state != STACKSAMPLER_STATE_RUNNING)
			continue;
		nr_bursts++;
		nr_underweight += !i || samples->runs[i - 1].count != 6;
	}
}

/* A timer that stopped between them would have less to give to each that it met. */
TEST(a_rare_burst_stands_for_a_whole_stride)
{
	struct audit *audit __destroy(audit) = audit_process(
		spawn_workload(
			"kmod/sampling/workloads/cycle 1 busy 10000 asleep 103000"),
		HZ);

	ASSERT_TRUE(session_shed(audit->transport, false, 7, NULL));
	audit_run(audit, 300);
	audit->observe = weigh_bursts;
	audit_run(audit, 3000);
	EXPECT_LE(3, nr_bursts);
	EXPECT_EQ(0, nr_underweight);
}

TEST_F(stride, the_longest_is_a_second)
{
	ASSERT_TRUE(session_shed(self->audit->transport, false, UINT32_MAX, NULL));
	audit_run(self->audit, 1200);
	ASSERT_LE(2, taken->len);
	EXPECT_EQ(HZ, gap_before(taken->len - 1));
}

TEST_F(stride, the_worker_ranks_with_the_reader)
{
	struct sched_param urgent = { .sched_priority = 1 };
	pid_t worker = atoi(
		output_of("pgrep -x stacksampler/%u", self->audit->status.id));

	ASSERT_EQ(0, sched_setscheduler(0, SCHED_RR, &urgent));
	audit_run(self->audit, 0);
	EXPECT_EQ(SCHED_FIFO, sched_getscheduler(worker));

	ASSERT_EQ(0, sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){}));
	ASSERT_EQ(0, setpriority(PRIO_PROCESS, 0, -17));
	audit_run(self->audit, 0);
	EXPECT_EQ(SCHED_OTHER, sched_getscheduler(worker));
	EXPECT_EQ(-17, getpriority(PRIO_PROCESS, worker));
}

TEST_HARNESS_MAIN
