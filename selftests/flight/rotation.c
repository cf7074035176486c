// SPDX-License-Identifier: GPL-2.0
/* A flight that is split into several files, against the same flight in one. */
#include <sys/stat.h>

#include "flight/excerpt.h"
#include "flight/flight.h"
#include "recording/dictionary.h"
#include "lib/harness.h"
#include "lib/world.h"
#include "profile/timeline.h"
#include "recorder/series.h"

#define TICK_NS (NSEC_PER_SEC / WORLD_HZ)
#define PATH scratch_path("flight.data")
#define NO_CAP (UINT64_C(1) << 40)

/* Feeds two flight recorders, and ends the recordings of the second. */
struct splitter {
	struct sink sink;
	struct flight *whole;
	struct flight *split;
	struct series *series;
	GRand *random;
	u32 odds; /* Of an end at each drain. If 0, the output's size decides. */
	u64 most_bytes;
};

/* Those of the series, the oldest first. */
static GStrv list_files(void)
{
	g_autoptr(outcome_t)
		list = run("ls %s.0* 2>/dev/null; printf %s", PATH, PATH);

	return g_strsplit(list->out, "\n", -1);
}

static u64 bytes_on_disk(void)
{
	g_autofree char *folder = g_path_get_dirname(PATH);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	const char *name;
	struct stat st;
	u64 bytes = 0;

	while ((name = g_dir_read_name(dir))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (g_str_has_prefix(path, PATH) && !stat(path, &st))
			bytes += st.st_size;
	}
	return bytes;
}

static void split(struct sink *sink, const struct record *record)
{
	struct splitter *s = container_of(sink, struct splitter, sink);

	sink_put(flight_sink(s->whole), record);
	sink_put(flight_sink(s->split), record);
	if (record->type != RECORD_CLOCK)
		return;
	if (!s->odds)
		s->most_bytes = MAX(s->most_bytes, bytes_on_disk());
	g_assert(series_check(s->series, NULL));
	if (s->odds ? !g_rand_int_range(s->random, 0, (s32)s->odds) :
		      series_is_overfull(s->series))
		flight_end_recording(s->split);
}

/* Returns the flight in one piece. */
static struct profile *fly(struct splitter *s, struct world *world,
			   const struct flight_options *options, u64 max_size)
{
	struct series *series __destroy(series) =
		series_create(PATH, max_size, false, NULL);
	struct excerpt *excerpt __destroy(excerpt) =
		excerpt_create(series_sink(series));
	struct profile *profile = profile_create();
	struct flight *whole __destroy(flight) =
		flight_create(options, &profile->sink);
	struct flight *parts __destroy(flight) =
		flight_create(options, excerpt_sink(excerpt));

	s->sink.put = split;
	s->whole = whole;
	s->split = parts;
	s->series = series;
	world_play(world, s->random, &s->sink);
	g_assert(series_check(series, NULL));
	return profile;
}

/* Says all about a sample in words, since each file has its own numbers. */
static char *describe(const struct profile *p, const struct run *run, u64 tick)
{
	const struct thread_ref *holder =
		resource_holder_at(p, run->resource, tick);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s %d %s %u", profile_string(p, run->name),
			run->state, profile_resource(p, run->resource)->name,
			holder ? holder->tid : 0);
	if (run->wake && tick + 1 == run_end(run))
		g_string_append_printf(text, " woken by '%s'",
				       profile_string(p, run->wake->waker.name));
	for_each_caller(p, at, run->user_stack) {
		const struct frame *frame = profile_leaf(p, at);

		g_string_append_printf(text, " %s:%u in %s", frame->name,
				       frame->line,
				       profile_object(p, frame->object)->path);
	}
	return g_string_free(text, FALSE);
}

/* Adds each sample under its thread and tick. Returns how many were there already. */
static u32 add_samples(GHashTable *samples, const struct profile *p)
{
	u32 repeated = 0;
	struct run run;

	for (u32 id = 1; id < p->threads->len; id++) {
		u64 tid = profile_thread(p, id)->tid;

		for (u32 i = 0; thread_run(p, id, i, &run); i++) {
			for (u64 tick = run.tick; tick < run_end(&run); tick++) {
				struct run at;

				thread_run_at(p, id, tick, &at);
				repeated += !g_hash_table_insert(
					samples,
					GSIZE_TO_POINTER(tid << 32 | tick),
					describe(p, &at, tick));
			}
		}
	}
	return repeated;
}

static GHashTable *sample_table(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static u64 kept_ticks(const struct profile *p)
{
	return recorded_ticks(p, 0, p->end_tick);
}

TEST(each_sample_is_in_just_one_file_and_each_file_is_whole)
{
	g_autoptr(GRand) random = seeded_random();

	for (u32 round = 0; round < 12; round++) {
		struct world world = { .nr_threads = 6,
				       .nr_sleepers = round % 2,
				       .depth = 2,
				       .ticks = 2500,
				       .stall_odds = 200 };
		struct flight_options options = {
			.trigger_ns = g_rand_int_range(random, 11, 100) * TICK_NS,
			.keep_ns = g_rand_int_range(random, 2, 300) * TICK_NS,
		};
		struct splitter s = { .random = random, .odds = 1 + 3 * round };
		struct profile *whole __destroy(profile) =
			fly(&s, &world, &options, NO_CAP);
		g_autoptr(GHashTable) expected = sample_table();
		g_autoptr(GHashTable) found = sample_table();
		g_auto(GStrv) files = list_files();
		u64 ticks = 0, triggers = 0;
		GHashTableIter iter;
		void *key, *text;

		for (char **file = files; *file; file++) {
			struct profile *p __destroy(profile) =
				profile_load(*file, NULL);

			ASSERT_NE(NULL, p);
			ASSERT_EQ(ENDING_WHOLE, p->ending);
			ASSERT_EQ(1, p->targets->len);
			ASSERT_EQ(0, add_samples(found, p));
			ticks += kept_ticks(p);
			triggers += p->triggers->len;
			unlink(*file);
		}
		add_samples(expected, whole);
		ASSERT_EQ(kept_ticks(whole), ticks);
		ASSERT_LE(whole->triggers->len, triggers);
		ASSERT_EQ(g_hash_table_size(expected), g_hash_table_size(found));
		g_hash_table_iter_init(&iter, expected);
		while (g_hash_table_iter_next(&iter, &key, &text))
			ASSERT_STREQ(text, g_hash_table_lookup(found, key) ?: "");
	}
}

TEST(the_files_stay_within_the_cap_and_the_newest_are_kept)
{
	const u64 cap = 128 << 10;
	g_autoptr(GRand) random = seeded_random();
	struct world world = {
		.nr_threads = 9, .depth = 2, .ticks = 20000, .stall_odds = 50
	};
	struct flight_options options = { .trigger_ns = 20 * TICK_NS,
					  .keep_ns = 100 * TICK_NS };
	struct splitter s = { .random = random };
	struct profile *whole __destroy(profile) = NULL;
	g_autofree char *notes = NULL;
	g_auto(GStrv) files = NULL;
	u64 first = 0, ticks = 0;

	scratch_file("flight.data.000001", "not a recording", -1);
	whole = fly(&s, &world, &options, cap);
	EXPECT_GE(cap, s.most_bytes);
	EXPECT_LT(cap / 2, bytes_on_disk());
	files = list_files();
	ASSERT_TRUE(g_file_get_contents(files[0], &notes, NULL, NULL));
	EXPECT_STREQ("not a recording", notes);
	for (char **file = files + 1; *file; file++) {
		struct profile *p __destroy(profile) = profile_load(*file, NULL);

		first = first ?: g_array_index(p->gaps, struct gap_record, 0).count;
		ticks += kept_ticks(p);
	}
	EXPECT_LT(world.ticks / 2, first);
	EXPECT_EQ(recorded_ticks(whole, first, whole->end_tick), ticks);
}

TEST(a_recording_has_no_stack_of_what_was_not_saved)
{
	g_autoptr(GRand) random = seeded_random();
	struct world world = { .nr_threads = 9, .depth = 20, .ticks = 1000 };
	struct flight_options options = { .trigger_ns = 20 * TICK_NS,
					  .keep_ns = 100 * TICK_NS };
	struct splitter s = { .random = random };
	struct profile *whole __destroy(profile) =
		fly(&s, &world, &options, NO_CAP);
	struct profile *p __destroy(profile) = profile_load(PATH, NULL);

	EXPECT_LT(100, whole->stacks->len);
	EXPECT_EQ(1, p->stacks->len);
	EXPECT_EQ(ENDING_WHOLE, p->ending);
}

TEST(a_note_goes_with_its_object_and_a_stack_may_be_very_deep)
{
	struct profile *p __destroy(profile) = profile_create();
	struct excerpt *excerpt __destroy(excerpt) = excerpt_create(&p->sink);
	struct sink *sink = excerpt_sink(excerpt);
	struct dictionary *dict __destroy(dictionary) = dictionary_create(sink);
	struct frame_record frame = {};
	u32 stack = 0;

	sink_put(sink, &(struct record){ RECORD_SESSION, .session.hz = 100 });
	for (u32 kind = OBJECT_USER; kind <= OBJECT_VDSO; kind++) {
		frame.object = dictionary_object(dict, &(struct object_record){
							       .kind = kind });
		dictionary_note(dict, frame.object, "about kind %u", kind);
	}
	for (u32 i = 0; i < 100000; i++)
		stack = dictionary_stack(dict, stack,
					 dictionary_frame(dict, &frame));
	sink_put(sink, &(struct record){ RECORD_THREAD, .thread.tid = 1 });
	sink_put(sink,
		 &(struct record){ RECORD_RUN, .run = { 1, .count = 1,
							.user_stack = stack } });

	EXPECT_EQ(100000, profile_stack(p, p->stacks->len - 1)->depth);
	ASSERT_EQ(1, p->notes->len);
	EXPECT_STREQ("about kind 1",
		     profile_string(p, g_array_index(p->notes,
						     struct note_record, 0)
					       .text));
}

TEST_HARNESS_MAIN
