// SPDX-License-Identifier: GPL-2.0
/* What replaces each sample on the critical path. */
#include "lib/harness.h"
#include "lib/runs.h"
#include "lib/sampled.h"
#include "lib/world.h"
#include "output/root_text.h"
#include "profile/timeline.h"

#define THREADS 6
#define TICKS 300
#define LOCKING START "take:2 libc/pthread_mutex_lock"

/* The profile of @b, which it closes. */
static struct groups *groups_of(struct builder *b)
{
	builder_close(b);
	return groups_create(
		selection_create(profile_load(RECORDING, NULL), NULL));
}

static void destroy_all(struct groups *groups)
{
	struct selection *sel = (struct selection *)groups->sel;
	struct profile *profile = (struct profile *)sel->profile;

	groups_destroy(groups);
	selection_destroy(sel);
	profile_destroy(profile);
}

/* The pieces of thread 1, as "COUNT ROOT-THREAD FUNCTION [TEXT], ...". */
static const char *path_of(struct builder *b)
{
	struct groups *groups = groups_of(b);
	const struct profile *p = groups->sel->profile;
	struct critical_cursor c = critical_pieces(groups, NULL);
	g_autoptr(GString) path = g_string_new(NULL);

	while (critical_cursor_next(&c) && c.selected.run.thread == 1) {
		u32 own = groups_own_stack(groups, c.run.user_stack);
		g_autofree char *text = root_text(p, &c.root);

		g_string_append_printf(path, "%s%" PRIu64 " %s %s",
				       path->len ? ", " : "", c.run.count,
				       profile_string(p, c.run.name),
				       own ? profile_leaf(p, own)->name : "-");
		if (text)
			g_string_append_printf(path, " [%s]", text);
	}
	critical_cursor_end(&c);
	destroy_all(groups);
	return g_intern_string(path->str);
}

/* Thread N always holds lock N, and now and then waits for a later one. */
TEST(each_sample_of_random_chains_gets_its_root)
{
	g_autoptr(GRand) r = seeded_random();
	struct builder *b = builder_open(RECORDING);
	u32 wants[THREADS + 1][TICKS], samples = 0;
	struct critical_cursor c;
	struct groups *groups;

	for (u32 n = 1; n <= THREADS; n++) {
		builder_thread(b, 100 + n, "link");
		builder_hold(b, builder_resource(b, RESOURCE_MUTEX, "lock"), 0,
			     TICKS, 100 + n);
	}
	for (u32 n = 1; n <= THREADS; n++) {
		for (int tick = 0; tick < TICKS;) {
			int count = g_rand_int_range(r, 1, 15);
			u32 lock = g_rand_int_range(r, (int)n, THREADS + 1);

			count = MIN(count, TICKS - tick);
			add_run(b, n, count,
				lock == n ? on_cpu(b, START "work:3") :
					    blocked(b, lock, "futex", LOCKING));
			while (count--)
				wants[n][tick++] = lock;
		}
	}
	groups = groups_of(b);
	for (c = critical_pieces(groups, NULL); critical_cursor_next(&c);) {
		EXPECT_EQ(ROOT_THREAD, c.root.kind);
		for (u64 tick = c.run.tick; tick < run_end(&c.run); tick++) {
			u32 root = c.selected.run.thread, hops = 0;

			for (; wants[root][tick] != root; hops++)
				root = wants[root][tick];
			EXPECT_EQ(root, c.run.thread);
			EXPECT_EQ(hops, c.root.hops);
			samples++;
		}
	}
	EXPECT_EQ((u32)THREADS * TICKS, samples);
	destroy_all(groups);
}

TEST(pieces_cover_each_selected_sample_once)
{
	g_autoptr(GRand) r = seeded_random();
	struct world world = { .nr_threads = 12, .depth = 3, .ticks = 2000 };
	struct filter filter = { .from_ns = NSEC_PER_SEC,
				 .to_ns = 17 * NSEC_PER_SEC };
	struct profile *profile = profile_create();
	struct critical_cursor c;
	struct groups *groups;
	u64 replaced = 0;

	world_play(&world, r, &profile->sink);
	groups = groups_create(selection_create(profile, &filter));
	c = critical_pieces(groups, NULL);
	for_each_run(groups->sel, at) {
		for (u64 tick = at.run.tick; tick < run_end(&at.run);
		     tick += c.run.count) {
			ASSERT_TRUE(critical_cursor_next(&c));
			ASSERT_EQ(at.run.thread, c.selected.run.thread);
			ASSERT_EQ(tick, c.run.tick);
			ASSERT_LE(run_end(&c.run), run_end(&at.run));
			ASSERT_LE(c.root.whole.tick, tick);
			ASSERT_LE(run_end(&c.run), run_end(&c.root.whole));
			replaced += c.root.hops;
		}
	}
	EXPECT_FALSE(critical_cursor_next(&c));
	EXPECT_LT(0U, replaced);
	destroy_all(groups);
}

/* The holder's period is the stride of the estimate, to expose any bias. */
TEST(a_huge_queue_is_estimated_without_bias)
{
	struct builder *b = builder_open(RECORDING);
	u32 holder = builder_outsider(b, 900, "holder");
	u32 lock = builder_resource(b, RESOURCE_RWSEM, "lock");
	u64 running = 0, all = 0;
	struct critical_cursor c;
	struct groups *groups;

	for (int i = 0; i < 250; i++) {
		add_run(b, holder, 3, on_cpu(b, "main:1"));
		add_run(b, holder, 1, asleep(b, "main:2"));
	}
	for (u32 i = 0; i < 4 * CRITICAL_MAX_FOLLOWED / 1000; i++)
		add_run(b, builder_thread(b, 1000 + i, "crowd"), 1000,
			blocked(b, lock, "write", "main:3"));
	builder_hold(b, lock, 0, 1000, 900);
	groups = groups_of(b);
	for (c = critical_pieces(groups, NULL); critical_cursor_next(&c);) {
		running += c.run.state == STATE_RUNNING ? c.run.count : 0;
		all += c.run.count;
	}
	EXPECT_EQ(4U, c.stride);
	EXPECT_EQ(4U * CRITICAL_MAX_FOLLOWED, all);
	EXPECT_NEAR(0.75, share_of(running, all), 0.01);
	destroy_all(groups);
}

TEST(a_holder_counts_only_while_it_is_known_and_sampled)
{
	struct builder *b = builder_open(RECORDING);
	u32 waiter = builder_thread(b, 101, "waiter");
	u32 holder = builder_thread(b, 102, "holder");
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "lock");

	add_run(b, waiter, 5, (struct run_record){ .state = STATE_LOST });
	add_run(b, waiter, 95, blocked(b, lock, "futex", LOCKING));
	add_run(b, holder, 30, on_cpu(b, START "sort:5"));
	add_run(b, holder, 10, queued(b, START "sort:5"));
	add_run(b, holder, 20, (struct run_record){ .state = STATE_LOST });
	add_run(b, holder, 40, on_cpu(b, START "innocent:6"));
	builder_put(b, RECORD_HOLD,
		    .hold = { lock,
			      0,
			      60,
			      { 102, BUILDER_TGID, builder_string(b, "holder") } });
	EXPECT_STREQ("5 waiter - [lost], 25 holder sort, 10 holder sort [queueing for a CPU], 20 waiter take [no known root: holder was not sampled], 40 waiter take [no known root]",
		     path_of(b));
}

/* A client queues for CPU 1, first in a system call and then in its own code. */
TEST(a_thread_that_yields_its_cpu_is_replaced_by_the_one_that_took_it)
{
	struct builder *b = builder_open(RECORDING);
	u32 client = builder_thread(b, 101, "client");
	u32 server = builder_thread(b, 102, "server");
	struct run_record sending = queued(b, START "ask:3 libc/send");
	struct run_record drawing = queued(b, START "draw:4");
	struct run_record serving = on_cpu(b, START "serve:7");

	sending.syscall = builder_string(b, "sendto");
	sending.cpu = drawing.cpu = serving.cpu = 1;
	add_run(b, client, 30, sending);
	add_run(b, client, 10, drawing);
	add_run(b, server, 20, serving);
	add_run(b, server, 10, asleep(b, START "rest:8"));
	add_run(b, server, 10, serving);
	add_run(b, builder_thread(b, 103, "elsewhere"), 40,
		on_cpu(b, START "innocent:9"));
	EXPECT_STREQ("20 server serve, 10 client ask [queueing for a CPU], 10 client draw [queueing for a CPU]",
		     path_of(b));
}

static const char *path_of_fsync(struct fact_record fact, const char *name,
				 const char *detail)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 101, "app");
	struct run_record run =
		blocked(b, builder_resource(b, RESOURCE_BLOCK_IO, "/data/log"),
			"fsync", START "save:7 libc/fsync");

	fact.name = builder_string(b, name);
	fact.detail = builder_string(b, detail);
	fact.who.name = fact.who.tid ? builder_string(b, "hog") : 0;
	/* The kernel's worker only brings the news. */
	add_run(b, thread, 50, woken_by(b, run, 7, "kworker"));
	add_run(b, builder_outsider(b, 7, "kworker"), 50,
		on_cpu(b, "innocent:1"));
	add_run(b, builder_outsider(b, 8, "hog"), 50, on_cpu(b, "fill:1"));
	add_fact(b, thread, run, fact);
	return path_of(b);
}

TEST(a_device_or_a_limit_keeps_the_stack_that_waits_for_it)
{
	struct fact_record hog = { FACT_COMPETITOR, .who = { 8, 8 }, .value = 90 };

	EXPECT_STREQ("50 app save [waiting for sda]",
		     path_of_fsync((struct fact_record){ .kind = FACT_DEVICE },
				   "sda", ""));
	EXPECT_STREQ("50 app save [io.max (wbps=1)]",
		     path_of_fsync((struct fact_record){ .kind = FACT_LIMIT },
				   "io.max", "wbps=1"));
	EXPECT_STREQ("50 app save [waiting for sda, shared with hog]",
		     path_of_fsync(hog, "sda", ""));
	EXPECT_STREQ("50 app save",
		     path_of_fsync((struct fact_record){ .kind = FACT_NOTHING },
				   "", ""));
}

static const char *path_of_ring(u64 ticks)
{
	struct builder *b = builder_open(RECORDING);

	for (u32 n = 1; n <= 2; n++) {
		builder_thread(b, 100 + n, n == 1 ? "left" : "right");
		builder_hold(b, builder_resource(b, RESOURCE_MUTEX, "fork"), 0,
			     ticks, 100 + n);
	}
	for (u32 n = 1; n <= 2; n++) {
		add_run(b, n, ticks, blocked(b, 3 - n, "futex", LOCKING));
		add_run(b, n, 1, on_cpu(b, START "eat:4"));
	}
	return path_of(b);
}

TEST(only_a_lasting_cycle_is_a_deadlock)
{
	EXPECT_STREQ("100 right take [deadlock], 1 left eat", path_of_ring(100));
	EXPECT_STREQ("1 right take [no known root], 1 left eat", path_of_ring(1));
}

/* A worker awaits a job from a thread that accepts a connection and parses it. */
static const char *path_of_worker(bool fed_from_outside)
{
	struct builder *b = builder_open(RECORDING);
	u32 worker = builder_thread(b, 101, "worker");
	u32 feeder = fed_from_outside ? builder_outsider(b, 102, "feeder") :
					builder_thread(b, 102, "feeder");
	struct run_record idle =
		blocked(b, builder_resource(b, RESOURCE_CONDITION, "jobs"),
			"futex", START "work:3 libc/pthread_cond_wait");

	add_run(b, worker, 100, woken_by(b, idle, 102, "feeder"));
	add_run(b, feeder, 70, accepting(b, START "feed:8 libc/accept4"));
	add_run(b, feeder, 30, on_cpu(b, START "feed:9 parse:20"));
	return path_of(b);
}

TEST(a_wait_for_work_is_followed_only_within_the_target)
{
	EXPECT_STREQ("70 feeder feed [waiting for work], 30 feeder parse",
		     path_of_worker(false));
	EXPECT_STREQ("100 worker work [waiting for work]", path_of_worker(true));
}

/* Thread 1 waits on a @kind for another, which waits for a connection. */
static const char *path_to_listener(enum resource_kind kind, const char *name)
{
	struct builder *b = builder_open(RECORDING);
	u32 waiter = builder_thread(b, 101, "pool-1");
	u32 resource = builder_resource(b, kind, "it");
	struct run_record run = blocked(b, resource, "read", START "ask:3");

	add_run(b, waiter, 100, woken_by(b, run, 102, name));
	add_run(b, builder_thread(b, 102, name), 100,
		accepting(b, START "listen:8 libc/accept4"));
	if (kind == RESOURCE_MUTEX)
		builder_hold(b, resource, 0, 100, 102);
	return path_of(b);
}

TEST(an_idle_thread_is_blamed_only_for_a_lock_that_others_need)
{
	EXPECT_STREQ("100 admin listen",
		     path_to_listener(RESOURCE_MUTEX, "admin"));
	EXPECT_STREQ("100 pool-2 listen [waiting for work]",
		     path_to_listener(RESOURCE_MUTEX, "pool-2"));
	EXPECT_STREQ("100 admin listen [no known root]",
		     path_to_listener(RESOURCE_PIPE, "admin"));
}

TEST_HARNESS_MAIN
