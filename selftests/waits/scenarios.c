// SPDX-License-Identifier: GPL-2.0
/* Problems whose cause the default summary must name, and one healthy program. */
#include "lib/harness.h"
#include "lib/sampled.h"

/* The summary's verdict, which may be wrapped over several lines. */
static const char *verdict_in(const char *summary)
{
	g_auto(GStrv) paragraphs = g_strsplit(summary, "\n\n", 3);

	g_assert_cmpuint(g_strv_length(paragraphs), >=, 2);
	return g_strdelimit(g_strdup(paragraphs[1]), "\n", ' ');
}

TEST(convoy)
{
	pid_t pid = spawn_workload("waits/workloads/convoy");
	const char *summary = sample("-p %d -d 15", pid);
	json_t *wait = top_row("waits --thread worker");
	json_t *chains = view_rows("chains"), *chain;

	EXPECT_MATCH("^Mostly waiting: 8 .*worker.*mutex +db_lock.*held +by .*flusher",
		     verdict_in(summary));
	EXPECT_MATCH("read_journal", summary);
	EXPECT_EQ(8, number_at(wait, "nr_threads"));
	/* Of every 100 ms, the flusher lets go of the lock for 5. */
	EXPECT_NEAR(0.94, number_at(wait, "share"), 0.04);
	EXPECT_EQ(tid_named(pid, "flusher"), number_at(wait, "holder_tid"));
	EXPECT_WITHIN(0.9, 1, number_at(wait, "holder_share"));

	/* The chain goes on through the pipe, to the process that is slow to fill it. */
	chain = json_array_get(chains, 0);
	EXPECT_MATCH("flusher.*dripper",
		     json_dumps(json_object_get(chain, "path"), 0));
	EXPECT_STREQ("dripper", text_at(chain, "root"));
	EXPECT_MATCH(";drip;", stack_at(chain, "user_stack"));
	EXPECT_WITHIN(0.9, 1,
		      number_at(chain, "samples") / number_at(wait, "samples"));
}

TEST(deadlock_from_before_the_start)
{
	gint64 before = g_get_monotonic_time();
	pid_t pid = spawn_workload("waits/workloads/deadlock");
	const char *verdict, *snapshot;
	json_t *teller, *auditor;
	double elapsed;

	sleep(5);
	verdict = verdict_in(sample("-p %d -d 1", pid));
	elapsed = (double)(g_get_monotonic_time() - before) / G_USEC_PER_SEC;
	EXPECT_MATCH("^Deadlock:(?=.*teller)(?=.*auditor)(?=.*accounts_lock)(?=.*ledger_lock)",
		     verdict);
	teller = top_row("waits --thread teller");
	auditor = top_row("waits --thread auditor");
	EXPECT_EQ(tid_named(pid, "auditor"), number_at(teller, "holder_tid"));
	EXPECT_EQ(tid_named(pid, "teller"), number_at(auditor, "holder_tid"));
	EXPECT_STREQ("ledger_lock", text_at(teller, "resource"));
	EXPECT_STREQ("accounts_lock", text_at(auditor, "resource"));
	EXPECT_EQ(1, number_at(top_row("chains"), "deadlock"));
	EXPECT_WITHIN(6, elapsed, number_at(teller, "age_seconds"));

	snapshot = output_of("sampctl snapshot -p %d", pid);
	EXPECT_MATCH("(?i)deadlock", snapshot);
	EXPECT_MATCH("held by.*auditor", snapshot);
}

#define TURNS_BEFORE_STALL 2000

TEST(one_stall_among_thousands_of_short_waits)
{
	pid_t pid = spawn_workload("waits/workloads/stall 3000 %d 2>%s",
				   TURNS_BEFORE_STALL, FINDINGS);
	pid_t sampctl = sample_begin("-p %d", pid);
	json_t *truth, *wait;
	const char *summary;
	double go, turn, most;

	/* The wait for the signal dates the stall, so it has to meet a tick. */
	g_usleep(G_USEC_PER_SEC / 5);
	ASSERT_EQ(0, finish(pid, SIGUSR1));
	summary = sample_end(sampctl, 0);
	truth = json_array_get(findings(), 0);
	wait = top_row("waits --include fetch_block");
	go = number_at(top_row("waits --include await_go"), "seconds");

	EXPECT_MATCH("longest 30\\d ms at \\d", summary);
	EXPECT_MATCH("fetch_block", summary);
	EXPECT_NEAR(number_at(truth, "seconds"),
		    number_at(wait, "longest_seconds"), 0.005);
	EXPECT_NEAR(go + number_at(truth, "at"), number_at(wait, "longest_at"),
		    0.03);
	/* The debug kernel prolongs a wait, but not past a turn of the workload's loop. */
	turn = number_at(truth, "at") / TURNS_BEFORE_STALL;
	EXPECT_WITHIN(0.0007, on_debug_kernel() ? turn : 0.0013,
		      number_at(wait, "typical_seconds"));
	/*
	 * Only the waits that meet a tick are counted: a tenth. On a slow kernel
	 * every tick may meet one; the stall came two thirds of the way through.
	 */
	most = on_debug_kernel() ? 100 * 1.5 * number_at(truth, "at") + 40 : 360;
	EXPECT_WITHIN(260, most, number_at(wait, "count"));
}

TEST(client_of_another_process)
{
	pid_t pid = spawn_workload("waits/workloads/client 7411");
	const char *summary = sample("-p %d -d 3", pid);
	json_t *wait = top_row("waits");

	EXPECT_MATCH("^Mostly waiting:.*client.*127.0.0.1:7411.*woken +by .*backend",
		     verdict_in(summary));
	EXPECT_MATCH("^tcp 127.0.0.1:\\d+ -> 127.0.0.1:7411$",
		     text_at(wait, "resource"));
	EXPECT_STREQ("", text_at(wait, "holder"));
	EXPECT_WITHIN(0.9, 1, number_at(wait, "waker_share"));
	EXPECT_MATCH("backend", text_at(top_row("chains"), "root"));
	EXPECT_STREQ("woken", text_at(top_row("chains"), "relation"));
}

TEST(throttled_by_cpu_max)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/cycle 1 busy 1000");
	json_t *wait;

	confine(pid, "cpu.max", "20000 100000");
	EXPECT_MATCH("^Throttled:.*quota",
		     verdict_in(sample("-p %d -d 20", pid)));
	finish(pid, SIGKILL);
	wait = top_row("waits");
	EXPECT_MATCH("quota", text_at(wait, "kind"));
	EXPECT_NEAR(0.8, number_at(wait, "share"), 0.04);
}

TEST(idle_pool_is_no_problem)
{
	pid_t pid = spawn_workload("waits/workloads/pool");
	const char *summary = sample("-p %d -d 5", pid);

	EXPECT_MATCH("^Idle:", verdict_in(summary));
	EXPECT_MATCH("^pool .*x16 .* idle$", summary);
	EXPECT_MATCH("\\A(?![\\s\\S]*(stuck|[Dd]eadlock|<- root))", summary);
}

TEST_HARNESS_MAIN
