// SPDX-License-Identifier: GPL-2.0
/* Every tick is accounted for, whatever targets, CPUs and other sessions do. */
#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define BUSY_AND_ASLEEP "kmod/sampling/workloads/cycle 3 asleep 3000 busy 1000"

static struct audit *audit_family(pid_t tgid, u32 hz)
{
	return audit_start(&(struct session_request){
		.tgids = { tgid }, .nr_tgids = 1, .hz = hz, .children = true });
}

TEST(storm_of_births_and_deaths)
{
	pid_t target = spawn_workload("kmod/faults/workloads/storm 1");
	struct audit *audit __destroy(audit) = audit_family(target, 1000);
	const struct account *calm;

	while (g_hash_table_size(audit->accounts) < 300)
		audit_run(audit, 100);
	audit_finish(audit);

	calm = audit_named(audit, "calm");
	EXPECT_EQ(0, calm->birth_tick);
	EXPECT_EQ(audit->status.ticks, calm->next_tick);
}

TEST(storm_of_execs_until_the_target_dies)
{
	pid_t target = spawn_workload("kmod/faults/workloads/storm 2 200");
	struct audit *audit __destroy(audit) = audit_family(target, 1000);

	while (g_hash_table_size(audit->accounts) < 300)
		audit_run(audit, 100);
	EXPECT_EQ(STACKSAMPLER_SESSION_SAMPLING, audit->status.state);
	EXPECT_EQ(128 + SIGKILL, finish(target, SIGKILL));
	audit_finish(audit);
}

TEST(cpus_go_offline_and_online)
{
	pid_t target = spawn_workload(BUSY_AND_ASLEEP);
	struct audit *audit __destroy(audit) = NULL;
	cpu_set_t second;
	u64 running;

	/* Start on the CPU that is to be unplugged, so that the timer has to move. */
	CPU_ZERO(&second);
	CPU_SET(1, &second);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(second), &second));
	audit = audit_process(target, 500);

	for (int i = 0; i < 6; i++) {
		ASSERT_TRUE(set_cpu_online(1, i % 2));
		running = audit_total(audit, STACKSAMPLER_STATE_RUNNING);
		while (audit_total(audit, STACKSAMPLER_STATE_RUNNING) <
		       running + 20)
			audit_run(audit, 50);
	}
	audit_finish(audit);
	EXPECT_LE(3, audit_all_threads(audit, target));
}

TEST(following_leaves_other_cpus_alone)
{
	const u32 count = STACKSAMPLER_MAX_FOLLOWED;
	struct audit *audit __destroy(audit) = NULL;
	u32 tids[STACKSAMPLER_MAX_FOLLOWED];
	pid_t outsiders, busy;
	char *list;
	long calls;

	output_of("taskset -pc 0 %d", getpid());
	outsiders = spawn_workload("kmod/sampling/workloads/sleepers %u", count);
	list = (char *)output_of("ls /proc/%d/task", outsiders);
	for (u32 i = 0; i < count; i++)
		tids[i] = strtoul(list, &list, 10);
	/* An idle CPU may be called without an interrupt. */
	busy = spawn_workload("kmod/sampling/workloads/cycle 1 busy 1000");
	output_of("taskset -pc 1 %d", busy);
	audit = audit_process(getpid(), 100);

	calls = calls_to_second_cpu();
	ASSERT_LT(0, calls);
	ASSERT_TRUE(session_follow(audit->transport, tids, count, NULL));
	/* The kernel makes a few calls of its own. */
	EXPECT_GT(count / 2, calls_to_second_cpu() - calls);
	audit_run(audit, 200);
	audit_finish(audit);
	EXPECT_EQ(1 + count, g_hash_table_size(audit->accounts));
}

TEST(as_many_sessions_as_allowed_and_one_more)
{
	pid_t targets[] = { spawn_workload(BUSY_AND_ASLEEP),
			    spawn_workload("kmod/sampling/workloads/sleepers 20") };
	struct audit *audits[STACKSAMPLER_MAX_SESSIONS];
	g_autoptr(outcome_t) refused = NULL;

	for (u32 i = 0; i < ARRAY_SIZE(audits); i++)
		audits[i] = audit_process(targets[i % 2], 50 + 10 * i);

	refused = run("sampctl snapshot --tgid %d", targets[0]);
	EXPECT_EQ(1, refused->status);
	EXPECT_NE(NULL, strstr(refused->err, "sessions"));

	/* A session that ends must not remove the probes that the others use. */
	for (u32 i = 0; i < ARRAY_SIZE(audits); i++) {
		audit_run(audits[i], 100);
		audit_finish(audits[i]);
		EXPECT_LE(3, audit_all_threads(audits[i], targets[i % 2]));
		EXPECT_LT(0, audit_total(audits[i], STACKSAMPLER_STATE_SLEEPING));
		audit_destroy(audits[i]);
	}
}

TEST(the_buffers_of_all_sessions_are_capped)
{
	const u32 size = STACKSAMPLER_MAX_BUFFER_SIZE;
	const u32 fit = memory_kib("MemTotal:") / 3 / (size / 1024);
	struct session_request request = {
		.tgids = { spawn_workload("kmod/sampling/workloads/sleepers 1") },
		.nr_tgids = 1,
		.buffer_size = size,
	};
	struct audit *audits[STACKSAMPLER_MAX_SESSIONS] = {};
	g_autoptr(outcome_t) refused = NULL;

	ASSERT_GT(STACKSAMPLER_MAX_SESSIONS, fit);
	for (u32 i = 0; i < fit; i++)
		audits[i] = audit_start(&request);
	refused = run("sampctl snapshot --tgid %d --buffer-size %u",
		      request.tgids[0], size);
	EXPECT_EQ(1, refused->status);
	EXPECT_NE(NULL, strstr(refused->err, "a third of memory"));

	/* A session that ends gives its share back. */
	audit_destroy(audits[0]);
	audits[0] = audit_start(&request);
	for (u32 i = 0; i < fit; i++)
		audit_destroy(audits[i]);
}

TEST(a_reader_samples_itself_at_the_highest_rate)
{
	struct audit *audit __destroy(audit) =
		audit_process(getpid(), STACKSAMPLER_MAX_HZ);

	audit_run(audit, 1000);
	audit_finish(audit);
	EXPECT_EQ(1, audit_all_threads(audit, getpid()));
}

/* The reader sleeps as its session is freed, which the probes no longer see. */
TEST(sessions_are_closed_with_ticks_still_due)
{
	for (int i = 0; i < 20; i++) {
		struct audit *audit =
			audit_process(getpid(), STACKSAMPLER_MAX_HZ);

		/* Shed ticks stay due until one is taken. */
		ASSERT_TRUE(session_shed(audit->transport, true, 1, NULL));
		g_usleep(i * 1000);
		audit_destroy(audit);
	}
	EXPECT_STREQ("", output_of("dmesg | grep ss_sample_tick || true"));
}

TEST_HARNESS_MAIN
