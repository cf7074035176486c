// SPDX-License-Identifier: GPL-2.0
/* One call that wakes many threads is captured twice, and is the waker of all. */
#include "lib/harness.h"
#include "lib/sampled.h"
#include "netlink/session.h"

#define HERD 1500

static pid_t spawn_herd(void)
{
	return spawn_workload("kmod/sampling/workloads/herd %d %d", HERD,
			      on_debug_kernel() ? 30 : 3);
}

TEST(the_woken_share_a_capture)
{
	struct session_request request = { .tgids = { spawn_herd() },
					   .nr_tgids = 1 };
	struct transport *transport = transport_create(NULL);
	u32 woken = 0, captures = 0, interruptions = 0;
	struct session_status status;

	ASSERT_TRUE(session_start(transport, &request, &status, NULL));
	kill(request.tgids[0], SIGUSR1);
	while (status.state != STACKSAMPLER_SESSION_ENDED) {
		g_autoptr(GPtrArray)
			events = g_ptr_array_new_with_free_func(g_free);

		g_usleep(10 * G_TIME_SPAN_MILLISECOND);
		ASSERT_TRUE(session_drain(transport, events, &status, NULL));
		for (u32 i = 0; i < events->len && woken < 2 * HERD; i++) {
			const struct event *event = events->pdata[i];

			if (event->cmd != STACKSAMPLER_CMD_WAKER)
				continue;
			if (event->tid != request.tgids[0] || event->context) {
				interruptions += !!woken;
				continue;
			}
			woken++;
			captures += event->captured;
		}
	}
	transport_destroy(transport);
	EXPECT_EQ(2 * HERD, woken);
	EXPECT_WITHIN(2, 2 * (2 + interruptions), captures);
}

static void expect_waker(struct __test_metadata *_metadata, const char *name,
			 const char *function)
{
	json_t *wait = top_row("waits --thread %s", name);

	EXPECT_EQ(HERD, number_at(wait, "nr_threads"));
	EXPECT_MATCH(function, stack_at(wait, "waker_user_stack"));
}

static double waker_share(const char *name)
{
	return number_at(top_row("waits --thread %s", name), "waker_share");
}

TEST(each_has_the_stack_of_its_own_waker)
{
	pid_t pid = spawn_herd();
	pid_t sampctl = sample_begin("-p %d", pid);

	ASSERT_EQ(0, finish(pid, SIGUSR1));
	sample_end(sampctl, 0);
	expect_waker(_metadata, "early", ";main;open_for_early;");
	expect_waker(_metadata, "late", ";main;open_for_late;");
	if (on_debug_kernel())
		SKIP(return,
			   "on the debug kernel the buffer fills, and wakers are left out");
	EXPECT_NEAR(1, waker_share("early"), 0);
	EXPECT_NEAR(1, waker_share("late"), 0);
}

TEST_HARNESS_MAIN
