// SPDX-License-Identifier: GPL-2.0
/* A reader so slow that the buffer is full at every drain. */
#include "kmod/faults/audit.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "util/clock.h"

#define DRAINS 20

FIXTURE(crowded)
{
	pid_t target;
	struct audit *audit;
};

static void drain_slowly(struct audit *audit, int count, u32 gap_ms)
{
	while (count--) {
		g_usleep(gap_ms * 1000UL);
		audit_run(audit, 0);
	}
}

FIXTURE_SETUP(crowded)
{
	self->target = spawn_workload("kmod/faults/workloads/depths");
	self->audit = audit_start(&(struct session_request){
		.tgids = { self->target },
		.nr_tgids = 1,
		.stack_size = 32 << 10,
		.buffer_size = 1 << 20,
	});
}

FIXTURE_TEARDOWN(crowded)
{
	audit_destroy(self->audit);
}

TEST_F(crowded, a_stuck_thread_gets_its_stack)
{
	drain_slowly(self->audit, 1, 500);
	kill(self->target, SIGUSR1);
	/* Once half full, the buffer gets one tick a second: allow for several. */
	drain_slowly(self->audit, 2, 4000);
	EXPECT_LT(0, self->audit->status.dropped);
	EXPECT_LT(24 << 10, audit_named(self->audit, "stuck")->user_bytes);
}

static double samples_of(const struct audit *audit, const char *name)
{
	const struct account *account;
	GHashTableIter iter;
	u64 samples = 0;

	g_hash_table_iter_init(&iter, audit->accounts);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&account)) {
		if (g_str_equal(account->name, name))
			samples += account->next_tick - account->birth_tick -
				   account->ticks[STACKSAMPLER_STATE_LOST];
	}
	return samples;
}

TEST_F(crowded, ticks_are_shed_for_deep_and_shallow_alike)
{
	double deep, shallow;

	drain_slowly(self->audit, DRAINS, 500);
	audit_finish(self->audit);
	deep = samples_of(self->audit, "deep");
	shallow = samples_of(self->audit, "shallow");
	TH_LOG("%.0f deep and %.0f shallow samples", deep, shallow);
	EXPECT_LT(self->audit->status.ticks / 2, self->audit->status.shed_ticks);
	/* One tick a drain is cut short, at a random thread. */
	EXPECT_NEAR(deep, shallow, 2 * DRAINS);
}

static struct audit *audit_defaults(const char *workload)
{
	return audit_process(spawn_workload("%s", workload),
			     STACKSAMPLER_DEFAULT_HZ);
}

TEST(a_default_buffer_grows_for_a_reader_that_is_away)
{
	struct audit *audit __destroy(audit) =
		audit_defaults("kmod/faults/workloads/depths");
	u32 at_first = audit->status.buffer_size;

	/* The deep threads alone bring 10 MiB a second. */
	g_usleep(G_USEC_PER_SEC);
	audit_finish(audit);
	EXPECT_LT(at_first, audit->status.buffer_size);
	EXPECT_EQ(0, audit_total(audit, STACKSAMPLER_STATE_LOST));
}

TEST(and_before_the_first_tick_for_hundreds_of_active_threads)
{
	struct audit *idle __destroy(audit) =
		audit_defaults("kmod/sampling/workloads/sleepers 1");
	struct audit *active __destroy(audit) =
		audit_defaults("kmod/sampling/workloads/cycle 700 asleep 40000");

	EXPECT_LT(idle->status.buffer_size, active->status.buffer_size);
}

TEST(but_not_for_idle_threads)
{
	pid_t sleepers = spawn_workload("kmod/sampling/workloads/sleepers 3000");
	struct audit *one __destroy(audit) =
		audit_defaults("kmod/sampling/workloads/sleepers 1");
	struct audit *many __destroy(audit) = NULL;

	/* A thread that has only just fallen asleep counts as active. */
	audit_run(one, 100);
	many = audit_process(sleepers, STACKSAMPLER_DEFAULT_HZ);
	audit_run(many, 300);
	audit_finish(many);
	EXPECT_LE(3000, g_hash_table_size(many->accounts));
	EXPECT_EQ(one->status.buffer_size, many->status.buffer_size);
}

TEST(ticks_are_shed_while_the_reader_asks_for_it)
{
	struct audit *audit __destroy(audit) =
		audit_defaults("kmod/faults/workloads/depths");
	u64 start_ns, asked, shed;

	ASSERT_TRUE(session_shed(audit->transport, true, 1, NULL));
	start_ns = now_ns();
	/* This can overrun, so the time is measured. */
	audit_run(audit, 2000);
	ASSERT_TRUE(session_shed(audit->transport, false, 1, NULL));
	asked = (now_ns() - start_ns) * audit->status.hz / NSEC_PER_SEC;
	audit_run(audit, 100);
	shed = audit->status.shed_ticks;
	TH_LOG("%" PRIu64 " ticks shed of %" PRIu64, shed, asked);
	EXPECT_NEAR(asked, shed, 10);
	audit_run(audit, 200);
	audit_finish(audit);
	EXPECT_EQ(shed, audit->status.shed_ticks);
	EXPECT_EQ(0, audit->status.dropped);
}

TEST_HARNESS_MAIN
