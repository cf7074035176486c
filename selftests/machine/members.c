// SPDX-License-Identifier: GPL-2.0
/* Who is in a session of the whole machine, of a cgroup or of a name, and from when. */
#include <signal.h>
#include <sys/stat.h>

#include "kmod/faults/audit.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define HZ 500
#define CGROUP "/members"
#define OUTER "/sys/fs/cgroup"
#define INNER OUTER CGROUP "/inner"

FIXTURE(members)
{
	const char *dir;
};

FIXTURE_SETUP(members)
{
	self->dir = INNER;
	ASSERT_EQ(0, g_mkdir_with_parents(self->dir, 0755));
}

FIXTURE_TEARDOWN(members)
{
	output_of("echo 1 >" OUTER CGROUP "/cgroup.kill; until rmdir " INNER
		  " 2>/dev/null; do sleep 0.1; done; rmdir " OUTER CGROUP);
}

static int compare_births(const void *a, const void *b)
{
	const struct account *x = *(void *const *)a, *y = *(void *const *)b;

	return (x->birth_tick > y->birth_tick) - (x->birth_tick < y->birth_tick);
}

/* The accounts with this id, the earliest first. */
static GPtrArray *accounts_of(const struct audit *audit, pid_t tid)
{
	GPtrArray *found = g_ptr_array_new();
	struct account *account;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, audit->accounts);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&account)) {
		if (account->tid == (u32)tid)
			g_ptr_array_add(found, account);
	}
	g_ptr_array_sort(found, compare_births);
	return found;
}

static u32 count_accounts(const struct audit *audit, pid_t tid)
{
	g_autoptr(GPtrArray) found = accounts_of(audit, tid);

	return found->len;
}

/* The ticks before and after a change. */
struct span {
	u64 first;
	u64 last;
};

/* Runs a command between two spells of sampling. The next drain notices it. */
static struct span change(struct audit *audit, const char *command)
{
	struct span span;

	audit_run(audit, 100);
	span.first = audit->status.reported;
	output_of("%s", command);
	audit_run(audit, 0);
	span.last = audit->status.ticks;
	audit_run(audit, 100);
	return span;
}

static struct span move(struct audit *audit, pid_t pid, const char *dir)
{
	g_autofree char *command =
		g_strdup_printf("echo %d >%s/cgroup.procs", pid, dir);

	return change(audit, command);
}

TEST_F(members, all_is_every_task_but_the_reader)
{
	pid_t before = spawn_workload("kmod/sampling/workloads/sleepers 20"),
	      after;
	struct audit *audit __destroy(audit) =
		audit_start(&(struct session_request){ .all = true, .hz = HZ });
	g_autofree char *worker =
		g_strdup_printf("stacksampler/%u", audit->status.id);

	after = spawn_workload("kmod/sampling/workloads/sleepers 1");
	audit_run(audit, 200);
	audit_finish(audit);

	EXPECT_TRUE(audit->status.all);
	EXPECT_EQ(0, audit->status.missed_threads);
	EXPECT_EQ(20, audit_all_threads(audit, before));
	EXPECT_EQ(1, audit_all_threads(audit, 1));
	EXPECT_EQ(1, audit_all_threads(audit, 2));
	EXPECT_TRUE(audit_named(audit, "kthreadd")->flags & STACKSAMPLER_F_KERNEL);
	EXPECT_FALSE(audit_named(audit, "sleeper")->flags & STACKSAMPLER_F_KERNEL);
	EXPECT_EQ(1, count_accounts(audit, after));
	EXPECT_EQ(0, count_accounts(audit, getpid()));
	EXPECT_EQ(0, count_accounts(audit,
				    atoi(output_of("pgrep -x %.15s", worker))));
}

static void check_two_visits(struct __test_metadata *_metadata, pid_t pid)
{
	struct audit *audit __destroy(audit) = audit_start(
		&(struct session_request){ .cgroup = CGROUP, .hz = HZ });
	struct span in = move(audit, pid, INNER), out = move(audit, pid, OUTER);
	struct span back = move(audit, pid, OUTER CGROUP);
	g_autoptr(GPtrArray) visits = NULL;
	const struct account *first, *second;

	/* From one of its cgroups to another is no change. */
	move(audit, pid, INNER);
	audit_finish(audit);
	visits = accounts_of(audit, pid);
	ASSERT_EQ(2, visits->len);
	first = visits->pdata[0];
	second = visits->pdata[1];
	EXPECT_WITHIN(in.first, in.last, first->birth_tick);
	EXPECT_WITHIN(out.first, out.last, first->next_tick);
	EXPECT_TRUE(first->flags & STACKSAMPLER_F_EXIT);
	EXPECT_WITHIN(back.first, back.last, second->birth_tick);
	EXPECT_EQ(audit->status.ticks, second->next_tick);
	EXPECT_EQ(2 * atoi(output_of("ls /proc/%d/task | wc -l", pid)),
		  g_hash_table_size(audit->accounts));
}

TEST_F(members, sleepers_are_moved_in_and_out_of_a_cgroup)
{
	check_two_visits(_metadata,
			 spawn_workload("kmod/sampling/workloads/sleepers 5"));
}

TEST_F(members, a_busy_thread_is_moved_in_and_out_of_a_cgroup)
{
	check_two_visits(_metadata, spawn_spinner());
}

TEST_F(members, a_name_counts_from_one_exec_to_the_next)
{
	struct audit *audit __destroy(audit) = audit_start(
		&(struct session_request){ .name = "visit[o]?", .hz = HZ });
	const struct account *visitor;

	/* Nothing drains meanwhile, so the probes alone have to notice. */
	output_of("ln -s /bin/sh visitor; ./visitor -c 'i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done; exec sleep 0.5'");
	audit_finish(audit);
	visitor = audit_named(audit, "visitor");
	EXPECT_EQ(1, g_hash_table_size(audit->accounts));
	EXPECT_GT(visitor->ticks[STACKSAMPLER_STATE_RUNNING], 0);
	EXPECT_GE(audit->status.ticks - visitor->next_tick, HZ / 2 - 1);
}

TEST_F(members, one_that_has_left_can_be_followed_and_come_back)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/sleepers 1");
	struct audit *audit __destroy(audit) = audit_start(
		&(struct session_request){ .cgroup = CGROUP, .hz = HZ });
	g_autoptr(GPtrArray) visits = NULL;

	move(audit, pid, INNER);
	move(audit, pid, OUTER);
	ASSERT_TRUE(session_follow(audit->transport, &(u32){ pid }, 1, NULL));
	move(audit, pid, INNER);
	while (!audit->status.threads)
		audit_run(audit, 50);
	audit_run(audit, 50);
	audit_finish(audit);
	visits = accounts_of(audit, pid);
	ASSERT_EQ(3, visits->len);
	for (u32 i = 0; i < visits->len; i++) {
		const struct account *visit = visits->pdata[i];

		EXPECT_EQ(i == 1, !!(visit->flags & STACKSAMPLER_F_OUTSIDE));
	}
}

/* The auditor checks each account. When all have died, none may be left over. */
static void check_drift(struct __test_metadata *_metadata, struct audit *audit,
			pid_t drifters)
{
	audit_run(audit, 2000);
	finish(drifters, SIGKILL);
	for (int round = 0; audit->status.threads && round < 600; round++)
		audit_run(audit, 100);
	EXPECT_EQ(0, audit->status.threads);
	EXPECT_EQ(STACKSAMPLER_SESSION_SAMPLING, audit->status.state);
	audit_finish(audit);
	EXPECT_GT(g_hash_table_size(audit->accounts), 3);
}

TEST_F(members, random_renames_keep_every_account_whole)
{
	struct audit *audit __destroy(audit) = audit_start(
		&(struct session_request){ .name = "inside", .hz = HZ });

	check_drift(_metadata, audit,
		    spawn_workload("machine/workloads/drifters 1"));
}

TEST_F(members, random_moves_keep_every_account_whole)
{
	struct audit *audit __destroy(audit) = audit_start(
		&(struct session_request){ .cgroup = CGROUP, .hz = HZ });

	check_drift(_metadata, audit,
		    spawn_workload("machine/workloads/drifters 2 " INNER
				   "/cgroup.procs " OUTER "/cgroup.procs"));
}

TEST_HARNESS_MAIN
