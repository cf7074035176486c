// SPDX-License-Identifier: GPL-2.0
/* The pace that is chosen for a model of a target and of sampctl's two threads. */
#include "collect/pace.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define ROUNDS 300

struct model {
	struct pace pace;
	struct pace_totals totals;
	u32 threads;
	u32 wakes_per_second; /* Of each thread. */
	u64 drain_ns; /* For an event. */
	u64 collect_ns;
};

static double gap_seconds(const struct model *m)
{
	return (double)MAX(m->pace.stride, 1) / m->pace.hz;
}

/* A thread has an event if it has woken since the last tick. */
static u64 events_per_tick(const struct model *m)
{
	return (u64)(m->threads * MIN(m->wakes_per_second * gap_seconds(m), 1));
}

static double load_of(const struct model *m)
{
	return (double)(events_per_tick(m) * MAX(m->drain_ns, m->collect_ns)) /
	       1e9 / gap_seconds(m);
}

/* There is a drain for each tick. The main thread does no more than it has time for. */
static void simulate(struct model *m, u32 seconds)
{
	u64 end_ns = m->totals.time_ns + seconds * NSEC_PER_SEC;

	while (m->totals.time_ns < end_ns) {
		struct pace_totals *t = &m->totals;
		u64 gap_ns = (u64)(gap_seconds(m) * 1e9), collected;

		t->time_ns += gap_ns;
		t->drained += events_per_tick(m);
		t->draining_ns += events_per_tick(m) * m->drain_ns;
		collected =
			MIN(t->drained - t->collected, gap_ns / m->collect_ns);
		t->collected += collected;
		t->collecting_ns += collected * m->collect_ns;
		pace_update(&m->pace, t, load_of(m) > 1);
	}
}

static struct model random_model(u32 seed)
{
	static const u32 rates[] = { 97, 100, 250, 1000 };
	g_autoptr(GRand) r = g_rand_new_with_seed(seed);

	return (struct model){
		.pace.hz = rates[g_rand_int_range(r, 0, G_N_ELEMENTS(rates))],
		.threads = g_rand_int_range(r, 3000, 10000),
		.wakes_per_second = g_rand_int_range(r, 40, 200),
		.drain_ns = g_rand_int_range(r, 10000, 60000),
		.collect_ns = g_rand_int_range(r, 10000, 60000),
	};
}

TEST(sampctl_keeps_up_and_sheds_little_more_than_it_must)
{
	for (u32 seed = 0; seed < ROUNDS; seed++) {
		struct model m = random_model(seed);
		u32 stride;

		simulate(&m, 15);
		stride = m.pace.stride;
		EXPECT_WITHIN(0.4, 1.0, load_of(&m));
		simulate(&m, 15);
		ASSERT_EQ(stride, m.pace.stride) TH_LOG("seed %u", seed);
	}
}

TEST(the_ticks_come_to_every_part_of_a_second)
{
	for (u32 seed = 0; seed < ROUNDS; seed++) {
		struct model m = random_model(seed);
		g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);

		simulate(&m, 15);
		for (u32 i = 0; i < m.pace.hz; i++)
			g_hash_table_add(parts,
					 GUINT_TO_POINTER(i * m.pace.stride %
							  m.pace.hz));
		ASSERT_EQ(m.pace.hz, g_hash_table_size(parts))
		TH_LOG("seed %u", seed);
	}
}

TEST(every_tick_is_taken_again_once_the_target_is_quiet)
{
	for (u32 seed = 0; seed < ROUNDS; seed++) {
		struct model m = random_model(seed);

		simulate(&m, 15);
		ASSERT_LT(1, m.pace.stride);
		m.threads = 10;
		simulate(&m, 15);
		ASSERT_EQ(0, m.pace.stride) TH_LOG("seed %u", seed);
	}
}

/* Nothing is lost at a load of 0.95, but on a crowded CPU the target pays for it. */
TEST(a_crowded_cpu_is_not_given_over_to_keeping_up)
{
	for (int crowded = 0; crowded < 2; crowded++) {
		struct model m = { .pace = { .hz = 100, .crowded = crowded },
				   .threads = 1000,
				   .wakes_per_second = 100,
				   .drain_ns = 9500,
				   .collect_ns = 5000 };

		simulate(&m, 15);
		EXPECT_EQ(crowded, m.pace.stride > 1);
		m.threads = 500;
		simulate(&m, 15);
		EXPECT_EQ(0, m.pace.stride);
	}
}

/* The ticks are stepped through as a timer does, and drains end at random ones. */
TEST(it_knows_which_ticks_are_kept_however_late_they_are_reported)
{
	for (u32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GRand) r = g_rand_new_with_seed(seed);
		struct pace pace = { .hz = 100 };
		struct pace_totals t = {};
		u64 planned = 0, taken = 0;

		for (; t.ticks < 3000; t.ticks++) {
			t.time_ns = t.ticks * NSEC_PER_SEC / pace.hz;
			t.draining_ns +=
				g_rand_int_range(r, 0,
						 t.ticks / 500 % 2 ? 12 : 25) *
				NSEC_PER_MSEC;
			if (!g_rand_int_range(r, 0, 200))
				t.reported = taken + 1;
			if (!g_rand_int_range(r, 0, 10))
				pace_update(&pace, &t, true);
			if (pace.stride)
				ASSERT_EQ(planned % pace.stride,
					  pace.kept % pace.stride)
			TH_LOG("seed %u", seed);
			if (t.ticks == planned) {
				taken = planned;
				planned += MAX(pace.stride, 1);
			}
		}
	}
}

TEST(a_tick_is_taken_each_second_whatever_it_costs)
{
	for (u32 hz = 1; hz <= 100; hz++) {
		struct model m = random_model(hz);

		m.pace.hz = hz;
		m.threads = 1000000;
		simulate(&m, 15);
		EXPECT_WITHIN(0.5, 1.0, gap_seconds(&m));
	}
}

TEST_HARNESS_MAIN
