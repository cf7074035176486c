// SPDX-License-Identifier: GPL-2.0
/* The flight recorder's output, tick by tick, against all that went into it. */

#include "flight/flight.h"
#include "flight/trigger_count.h"
#include "lib/harness.h"
#include "lib/world.h"
#include "profile/timeline.h"
#include "recording/writer.h"

#define TICK_NS (NSEC_PER_SEC / WORLD_HZ)
/* How far rounding may move the edge of a window. */
#define SLACK 2

struct tee {
	struct sink sink;
	struct sink *first;
	struct sink *second;
};

static void tee_put(struct sink *sink, const struct record *record)
{
	struct tee *tee = container_of(sink, struct tee, sink);

	sink_put(tee->first, record);
	sink_put(tee->second, record);
}

FIXTURE(flight)
{
	GRand *random;
	struct world world;
	struct flight_options options;
	struct profile *all;
	struct profile *saved;
};

FIXTURE_SETUP(flight)
{
	self->random = seeded_random();
	self->world = (struct world){
		.nr_threads = 9, .depth = 2, .ticks = 6000, .stall_odds = 500
	};
	self->options = (struct flight_options){ .trigger_ns = 20 * TICK_NS,
						 .keep_ns = 100 * TICK_NS };
	self->all = NULL;
	self->saved = NULL;
}

static void land(FIXTURE_DATA(flight) * self)
{
	g_clear_pointer(&self->all, profile_destroy);
	g_clear_pointer(&self->saved, profile_destroy);
}

FIXTURE_TEARDOWN(flight)
{
	land(self);
	g_rand_free(self->random);
}

/* Through a real file, whose reader checks every reference. */
static void fly(FIXTURE_DATA(flight) * self)
{
	const char *path = scratch_path("flight.data");
	struct writer *writer __destroy(writer) = writer_create(path, NULL);
	struct flight *flight __destroy(flight) =
		flight_create(&self->options, writer_sink(writer));
	struct tee tee = { { tee_put }, flight_sink(flight), NULL };

	land(self);
	self->all = profile_create();
	tee.second = &self->all->sink;
	world_play(&self->world, self->random, &tee.sink);
	writer_flush(writer, NULL);
	self->saved = profile_load(path, NULL);
}

static bool in_gap(const struct profile *profile, u64 tick)
{
	for (u32 i = 0; i < profile->gaps->len; i++) {
		const struct gap_record *gap =
			&g_array_index(profile->gaps, struct gap_record, i);

		if (tick >= gap->tick && tick < gap->tick + gap->count)
			return true;
	}
	return false;
}

static bool sample_at(const struct profile *profile, u32 tid, u64 tick,
		      struct run *run)
{
	return thread_run_at(profile, thread_by_tid(profile, tid, tick), tick,
			     run);
}

static bool sample_is_right(FIXTURE_DATA(flight) * self, u32 tid, u64 tick)
{
	struct run was, is;
	bool due = sample_at(self->all, tid, tick, &was) &&
		   !in_gap(self->saved, tick);

	if (!sample_at(self->saved, tid, tick, &is))
		return !due;
	return due && is.state == was.state && is.name == was.name &&
	       is.user_stack == was.user_stack && is.since_ns == was.since_ns &&
	       !!is.wake == (was.wake && run_end(&is) == run_end(&was));
}

static bool holder_is_right(FIXTURE_DATA(flight) * self, u64 tick)
{
	const struct thread_ref *was = resource_holder_at(self->all, 1, tick);
	const struct thread_ref *is = resource_holder_at(self->saved, 1, tick);

	return in_gap(self->saved, tick) ? !is : is && is->tid == was->tid;
}

/* For each tick, its distance from the nearest tick that must have a window. */
static u64 *find_distances(FIXTURE_DATA(flight) * self, u32 *nr_long)
{
	u64 least = self->options.trigger_ns / TICK_NS;
	u64 *distances = g_new(u64, self->world.ticks);
	struct run run;

	memset(distances, 0xff, self->world.ticks * sizeof(*distances));
	for (u32 id = 1; id < self->all->threads->len; id++) {
		for (u32 i = 0; thread_run(self->all, id, i, &run); i++) {
			if (!state_is_blocked(run.state) || run.count < least)
				continue;
			++*nr_long;
			for (u64 t = 0; t < self->world.ticks; t++) {
				u64 near = CLAMP(t, run.tick, run.tick + least);
				u64 away = labs((long)(t - near));

				if (run.wake)
					away = MIN(away,
						   (u64)labs((
							   long)(t -
								 run_end(&run))));
				distances[t] = MIN(distances[t], away);
			}
		}
	}
	return distances;
}

TEST_F(flight, saves_exactly_the_windows_around_long_waits)
{
	for (int round = 0; round < 25; round++) {
		u64 margin = g_rand_int_range(self->random, 1, 200);
		g_autofree u64 *distances = NULL;
		u32 nr_long = 0;

		self->world.nr_sleepers = round % 2;
		self->options.keep_ns = 2 * margin * TICK_NS;
		self->options.trigger_ns =
			g_rand_int_range(self->random, 11, 150) * TICK_NS;
		fly(self);
		ASSERT_EQ(ENDING_WHOLE, self->saved->ending);
		ASSERT_EQ(self->world.ticks, self->saved->end_tick);
		distances = find_distances(self, &nr_long);
		ASSERT_EQ(nr_long, self->saved->triggers->len);

		for (u64 tick = 0; tick < self->world.ticks; tick++) {
			bool gap = in_gap(self->saved, tick);

			ASSERT_FALSE(gap && distances[tick] < margin);
			ASSERT_FALSE(!gap && distances[tick] > margin + SLACK);
			ASSERT_TRUE(holder_is_right(self, tick));
			for (u32 i = 0; i <= self->world.nr_threads; i++)
				ASSERT_TRUE(sample_is_right(self, WORLD_TGID + i,
							    tick));
		}
	}
}

TEST_F(flight, saves_nothing_without_a_long_wait)
{
	self->world.stall_odds = 0;
	fly(self);
	EXPECT_EQ(1, self->saved->threads->len);
	ASSERT_EQ(1, self->saved->gaps->len);
	EXPECT_EQ(self->world.ticks,
		  g_array_index(self->saved->gaps, struct gap_record, 0).count);
}

TEST_F(flight, saves_an_open_wait_before_the_end)
{
	struct run run;

	self->world =
		(struct world){ .nr_sleepers = 1, .ticks = 50, .unended = true };
	fly(self);
	EXPECT_EQ(ENDING_CUT, self->saved->ending);
	EXPECT_EQ(1, self->saved->triggers->len);
	EXPECT_TRUE(sample_at(self->saved, WORLD_TGID, 39, &run));
}

/* The run that set off the trigger with this index. */
static struct run culprit(const struct profile *profile, u32 index)
{
	const struct trigger_record *trigger =
		&g_array_index(profile->triggers, struct trigger_record, index);
	struct run run = {};

	thread_run_at(profile, trigger->thread, trigger->tick, &run);
	return run;
}

static u32 triggers_in(const struct profile *profile, const char *function)
{
	u32 count = 0;

	for (u32 i = 0; i < profile->triggers->len; i++)
		count += !strcmp(function,
				 profile_leaf(profile,
					      culprit(profile, i).user_stack)
					 ->name);
	return count;
}

TEST_F(flight, narrows_by_function)
{
	self->world.nr_sleepers = 3;
	self->options.functions = (struct patterns){ { "st*l" }, 1 };
	fly(self);
	EXPECT_LT(0, triggers_in(self->saved, "stall"));
	EXPECT_EQ(0, triggers_in(self->saved, "parked"));

	self->options.functions = (struct patterns){ { "futex_wait" }, 1 };
	self->options.excluded = (struct patterns){ { "stall" }, 1 };
	fly(self);
	EXPECT_EQ(0, triggers_in(self->saved, "stall"));
	EXPECT_EQ(3, triggers_in(self->saved, "parked"));
}

TEST_F(flight, narrows_by_state_and_thread)
{
	self->world.stall_odds = 20;
	self->options.states = 1 << STATE_UNINTERRUPTIBLE;
	self->options.threads = (struct patterns){ { "work*", "1004" }, 2 };
	fly(self);
	ASSERT_LT(1, self->saved->triggers->len);
	for (u32 i = 0; i < self->saved->triggers->len; i++) {
		struct run run = culprit(self->saved, i);

		EXPECT_EQ(STATE_UNINTERRUPTIBLE, run.state);
		EXPECT_TRUE(
			profile_thread(self->saved, run.thread)->tid == 1004 ||
			g_str_has_prefix(profile_string(self->saved, run.name),
					 "work"));
	}
}

/* From AddressSanitizer, whose header for it GCC does not ship. */
size_t __sanitizer_get_current_allocated_bytes(void);

static size_t peak_bytes[2];

static void weigh(G_GNUC_UNUSED struct sink *sink, const struct record *record)
{
	size_t *peak = &peak_bytes[record->clock.tick > 600 * WORLD_HZ];

	if (record->type == RECORD_CLOCK)
		*peak = MAX(*peak, __sanitizer_get_current_allocated_bytes());
}

TEST_F(flight, needs_as_much_memory_for_an_hour_as_for_ten_minutes)
{
	struct trigger_count triggers = { .sink.put = count_trigger };
	struct sink scales = { weigh };
	struct flight *flight __destroy(flight) =
		flight_create(&self->options, &triggers.sink);
	struct tee tee = { { tee_put }, flight_sink(flight), &scales };

	self->world.ticks = 3600 * WORLD_HZ;
	self->world.nr_threads = 2;
	world_play(&self->world, self->random, &tee.sink);
	EXPECT_LT(100, triggers.count);
	EXPECT_GT(peak_bytes[0] + 32768, peak_bytes[1]);
}

TEST_HARNESS_MAIN
