// SPDX-License-Identifier: GPL-2.0
/* Who is blamed for a wait, and who must not be. */
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define THREADS 6
#define TICKS 300

static void wait_for(struct builder *b, u32 thread, u32 lock, u64 count)
{
	builder_run(b, thread, STATE_SLEEPING, .count = count, .resource = lock,
		    .user_stack =
			    builder_stack(b,
					  "main:1 take:2 libc/pthread_mutex_lock"));
}

static void work(struct builder *b, u32 thread, const char *stack, u64 count)
{
	builder_run(b, thread, STATE_RUNNING, .count = count,
		    .user_stack = builder_stack(b, stack));
}

/*
 * Thread N always holds lock N, and now and then waits for a later one. The
 * truth follows each waiter at each tick to a thread that does not wait.
 */
TEST(roots_of_random_chains)
{
	g_autoptr(GRand) r = seeded_random();
	struct builder *b = builder_open(RECORDING);
	int wants[THREADS + 1][TICKS], caused[THREADS + 1] = {};
	json_t *row, *rows;
	size_t i;

	for (int n = 1; n <= THREADS; n++) {
		builder_thread(b, 100 + n, (char[]){ 'a' + n, 0 });
		builder_hold(b, builder_resource(b, RESOURCE_MUTEX, "lock"), 0,
			     TICKS, 100 + n);
	}
	for (int n = 1; n <= THREADS; n++) {
		for (int tick = 0; tick < TICKS;) {
			int count = g_rand_int_range(r, 1, 15);
			int lock = g_rand_int_range(r, n, THREADS + 1);

			count = MIN(count, TICKS - tick);
			if (lock == n)
				work(b, n, "main:3", count);
			else
				wait_for(b, n, lock, count);
			while (count--)
				wants[n][tick++] = lock;
		}
	}
	builder_close(b);

	for (int n = 1; n <= THREADS; n++) {
		for (int tick = 0; tick < TICKS; tick++) {
			int root = n;

			while (wants[root][tick] != root)
				root = wants[root][tick];
			caused[root] += root != n;
		}
	}
	rows = view_rows("chains");
	json_array_foreach(rows, i, row) {
		caused[(int)number_at(row, "root_tid") - 100] -=
			(int)number_at(row, "samples");
		EXPECT_STREQ("running", text_at(row, "activity"));
		EXPECT_EQ(0, number_at(row, "deadlock"));
		if (i)
			EXPECT_LE(number_at(row, "root_samples"),
				  number_at(json_array_get(rows, i - 1),
					    "root_samples"));
	}
	for (int n = 1; n <= THREADS; n++)
		EXPECT_EQ(0, caused[n]);
}

TEST(a_holder_is_described_by_what_it_did_during_the_waits)
{
	struct builder *b = builder_open(RECORDING);
	u32 waiter = builder_thread(b, 101, "waiter");
	u32 holder = builder_outsider(b, 900, "holder");
	u32 lock = builder_resource(b, RESOURCE_RWSEM, "i_rwsem");
	json_t *wait;

	work(b, waiter, "main:3", 90);
	wait_for(b, waiter, lock, 10);
	work(b, holder, "elsewhere:5", 90);
	work(b, holder, "guilty:6", 10);
	builder_hold(b, lock, 0, 100, 900);
	builder_close(b);

	wait = top_row("waits --thread waiter");
	EXPECT_STREQ("holder", text_at(wait, "holder"));
	EXPECT_STREQ("guilty", stack_at(wait, "holder_user_stack"));
	EXPECT_EQ(1, number_at(wait, "holder_activity_share"));
	EXPECT_EQ(100, number_at(summary_json(), "samples"));
	EXPECT_EQ(1, number_at(summary_json(), "threads"));
}

/* The holders alternate at the stride of the estimate, to expose any bias. */
TEST(a_huge_queue_is_estimated_without_bias_and_a_small_one_stays_exact)
{
	struct builder *b = builder_open(RECORDING);
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "hot");
	u32 other = builder_resource(b, RESOURCE_MUTEX, "cold");
	json_t *wait;

	work(b, builder_thread(b, 101, "often"), "main:3", 1000);
	work(b, builder_thread(b, 102, "seldom"), "main:3", 1000);
	for (u32 i = 0; i < 200; i++)
		wait_for(b, builder_thread(b, 1000 + i, "crowd"), lock, 1000);
	wait_for(b, builder_thread(b, 103, "loner"), other, 1000);
	for (u64 tick = 0; tick < 1000; tick += 4) {
		builder_hold(b, lock, tick, 3, 101);
		builder_hold(b, lock, tick + 3, 1, 102);
	}
	builder_hold(b, other, 0, 777, 102);
	builder_close(b);

	wait = row_with(view_rows("waits"), "threads", "crowd");
	EXPECT_EQ(1, number_at(wait, "estimated"));
	EXPECT_NEAR(0.75, number_at(wait, "holder_share"), 0.01);
	wait = row_with(view_rows("waits"), "threads", "loner");
	EXPECT_EQ(0, number_at(wait, "estimated"));
	EXPECT_NEAR(0.777, number_at(wait, "holder_share"), 1e-9);
	EXPECT_EQ(200777, sum_at(view_rows("chains"), "samples"));
}

static void write_woken(enum waker_kind kind)
{
	struct builder *b = builder_open(RECORDING);
	u32 waiter = builder_thread(b, 101, "waiter");

	builder_run(b, waiter, STATE_SLEEPING, .count = 100,
		    .resource = builder_resource(b, RESOURCE_MUTEX, "lock"),
		    .wake = { .kind = kind,
			      .waker = { 900, 900, builder_string(b, "other") } });
	builder_close(b);
}

TEST(a_waker_is_not_called_a_holder)
{
	write_woken(WAKER_THREAD);
	EXPECT_STREQ("", text_at(top_row("waits"), "holder"));
	EXPECT_STREQ("woken", text_at(top_row("chains"), "relation"));
	EXPECT_MATCH("holder unknown\n +woken by other/900",
		     output_of("sampctl report %s", RECORDING));
}

TEST(an_interrupt_is_not_blamed_on_a_thread)
{
	write_woken(WAKER_INTERRUPT);
	EXPECT_STREQ("interrupt", text_at(top_row("waits"), "waker_kind"));
	EXPECT_STREQ("", text_at(top_row("waits"), "waker"));
	EXPECT_STREQ("", text_at(top_row("chains"), "root"));
}

/* Each thread waits @count ticks for the next one, then runs @after ticks. */
static const char *verdict_of_ring(u32 threads, u64 count, u64 after)
{
	struct builder *b = builder_open(RECORDING);

	for (u32 n = 1; n <= threads; n++) {
		builder_thread(b, 100 + n, "diner");
		builder_hold(b, builder_resource(b, RESOURCE_MUTEX, "fork"), 0,
			     count, 100 + n);
	}
	for (u32 n = 1; n <= threads; n++) {
		wait_for(b, n, n % threads + 1, count);
		if (after)
			work(b, n, "main:3", after);
	}
	builder_close(b);
	return text_at(summary_json(), "verdict");
}

TEST(cycles)
{
	EXPECT_STREQ("deadlock", verdict_of_ring(1, 100, 0));
	EXPECT_STREQ("deadlock", verdict_of_ring(2, 1, 0));
	EXPECT_STREQ("deadlock", verdict_of_ring(500, 100, 0));
	/* Still a deadlock, though a kill or a timeout ends it at the last tick. */
	EXPECT_STREQ("deadlock", verdict_of_ring(2, 100, 1));
	/* An owner that is read a moment late may be the waiter itself. */
	EXPECT_STREQ("computing", verdict_of_ring(1, 1, 100));
	EXPECT_STREQ("", text_at(top_row("waits"), "holder"));
	EXPECT_STREQ("computing", verdict_of_ring(2, 1, 100));
}

TEST_HARNESS_MAIN
