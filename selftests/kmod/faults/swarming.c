// SPDX-License-Identifier: GPL-2.0
/* So many threads are active that most ticks are shed. The shares must stay true. */
#include <sched.h>

#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "netlink/session.h"

/* To start a program for this would take seconds, behind the swarm. */
static u32 await_session(struct transport *transport)
{
	for (;; g_usleep(G_USEC_PER_SEC / 200)) {
		g_autoptr(GArray) sessions = session_list(transport, NULL);

		g_assert_nonnull(sessions);
		if (sessions->len)
			return g_array_index(sessions, struct session_status, 0).id;
	}
}

/* To count only what is certain would give nearly all the time to the long waits. */
TEST(short_waits_keep_their_share)
{
	/* With PREEMPT_RT the threads wake so slowly that sampctl keeps up with 100 Hz. */
	const u32 hz = on_preempt_rt() ? 1000 : 100;
	struct sched_param urgent = { .sched_priority = 1 };
	struct transport *transport __destroy(transport) = transport_create(NULL);
	g_autofree char *options = NULL;
	json_t *functions, *totals;
	const char *summary;
	double truth, sampled;
	pid_t target, sampctl;
	u32 id;

	if (on_debug_kernel())
		SKIP(return, "on the debug kernel this takes over 20 minutes");
	target = spawn_workload("kmod/faults/workloads/swarm 5000 2>%s",
				FINDINGS);
	/* The workload's measure has to begin and end with the session. */
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK,
					&urgent));
	options = g_strdup_printf("-p %d -F %u", target, hz);
	sampctl = spawn_sampctl(options);
	id = await_session(transport);
	kill(target, SIGUSR2);
	sleep(10);
	ASSERT_TRUE(session_control(transport, STACKSAMPLER_CMD_STOP, id, NULL));
	kill(target, SIGUSR1);
	summary = sample_end(sampctl, 0);
	finish(target, 0);

	totals = summary_json();
	functions = view_rows("functions");
	truth = number_at(json_array_get(findings(), 0), "share");
	sampled = function_share(functions, "short_waits");
	sampled /= sampled + function_share(functions, "long_wait");
	TH_LOG("short waits: %.4f by their own clock, %.4f sampled at %.1f Hz; %.0f of %.0f lost",
	       truth, sampled, number_at(totals, "true_hz"),
	       number_at(totals, "lost"), number_at(totals, "samples"));
	EXPECT_MATCH("The true rate was [0-9.]+ Hz", summary);
	EXPECT_GT(0.75 * hz, number_at(totals, "true_hz"));
	EXPECT_NEAR(truth, sampled, 0.01);
	EXPECT_GT(number_at(totals, "samples") / 100, number_at(totals, "lost"));
}

TEST_HARNESS_MAIN
