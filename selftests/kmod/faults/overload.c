// SPDX-License-Identifier: GPL-2.0
/*
 * Sessions that ask for more than a CPU can give. This guest's clock counts
 * instructions, so the target can tell exactly what was taken from it.
 */
#include "kmod/faults/audit.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "util/clock.h"

#define STACK_DEPTH (512 * 1024)
/* Short enough for the largest buffer to hold all that the budget allows. */
#define SPIN_NS (60 * UINT64_C(1000000))
/* Reading the clock takes less than this, unless an interrupt comes between. */
#define UNDISTURBED_NS 2000

FIXTURE(overload)
{
	struct audit *audits[STACKSAMPLER_MAX_SESSIONS];
};

FIXTURE_VARIANT(overload)
{
	u32 sessions;
	u32 buffer_mib;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(overload, one_session) { 1, 256 };
/* One session is left for sampctl. */
FIXTURE_VARIANT_ADD(overload, most_sessions) { STACKSAMPLER_MAX_SESSIONS - 1, 128 };
/* clang-format on */

FIXTURE_SETUP(overload)
{
	struct session_request request = {
		.tgids = { getpid() },
		.nr_tgids = 1,
		.hz = STACKSAMPLER_MAX_HZ,
		.stack_size = STACKSAMPLER_MAX_STACK_SIZE,
		.buffer_size = variant->buffer_mib << 20,
	};

	for (u32 i = 0; i < variant->sessions; i++) {
		self->audits[i] = audit_start(&request);
		audit_control(self->audits[i], STACKSAMPLER_CMD_PAUSE);
	}
}

FIXTURE_TEARDOWN(overload)
{
	for (u32 i = 0; i < variant->sessions; i++)
		audit_destroy(self->audits[i]);
}

/* Returns the share of the time, in percent, in which this thread ran. */
static __attribute__((noinline)) u32 spin_on_a_deep_stack(void)
{
	char ballast[STACK_DEPTH];
	u64 start, last, kept = 0;

	explicit_bzero(ballast, sizeof(ballast));
	start = now_ns();
	for (last = start; last - start < SPIN_NS;) {
		u64 step = now_ns() - last;

		if (step < UNDISTURBED_NS)
			kept += step;
		last += step;
	}
	return 100 * kept / (last - start);
}

static u32 spin_under(struct audit **audits, u32 count)
{
	u32 left;

	for (u32 i = 0; i < count; i++)
		audit_control(audits[i], STACKSAMPLER_CMD_RESUME);
	/* The first spin uses up the budget that was saved for a burst. */
	spin_on_a_deep_stack();
	left = spin_on_a_deep_stack();
	for (u32 i = 0; i < count; i++)
		audit_control(audits[i], STACKSAMPLER_CMD_STOP);
	return left;
}

TEST_F(overload, sheds_ticks_and_leaves_the_cpu_usable)
{
	u32 left = spin_under(self->audits, variant->sessions);

	TH_LOG("the target kept %u%% of its CPU", left);
	/* The budget is a quarter; entering and leaving interrupts is extra. */
	EXPECT_LE(65, left);

	for (u32 i = 0; i < variant->sessions; i++) {
		struct audit *audit = self->audits[i];

		audit_finish(audit);
		EXPECT_EQ(1, audit_all_threads(audit, getpid()));
		EXPECT_EQ(0, audit->status.dropped);
		EXPECT_LT(0, audit->status.shed_ticks);
		EXPECT_LT(0, audit_total(audit, STACKSAMPLER_STATE_RUNNING));
		EXPECT_LT(0, audit_total(audit, STACKSAMPLER_STATE_LOST));
	}
}

/* How often timers kept falling due in their own interrupt, and were put off. */
static long timer_hangs(void)
{
	return atol(output_of("awk '/nr_hangs/ { print $3 }' /proc/timer_list"));
}

TEST_F(overload, the_kernel_seldom_has_to_put_timers_off)
{
	long before = timer_hangs();

	if (on_debug_kernel() && variant->sessions > 1)
		SKIP(return,
			   "the debug kernel takes over a period to run 14 empty timers");
	spin_under(self->audits, variant->sessions);
	EXPECT_GT(5, timer_hangs() - before);
}

TEST_F(overload, the_summary_tells_of_shedding)
{
	pid_t sampctl = sample_begin("-p %d -F %d --stack-size 8K", getpid(),
				     STACKSAMPLER_MAX_HZ);

	/*
	 * sampctl reads symbols whenever it meets a new frame. While it has the
	 * only CPU, the target needs no captures, and there is no overload.
	 */
	ASSERT_EQ(0, kill(sampctl, SIGSTOP));
	spin_under(self->audits, variant->sessions);
	ASSERT_EQ(0, kill(sampctl, SIGCONT));
	EXPECT_MATCH("shed [1-9][0-9,]* ticks", sample_end(sampctl, SIGINT));
}

TEST_HARNESS_MAIN
