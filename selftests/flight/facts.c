// SPDX-License-Identifier: GPL-2.0
/* Which facts the flight recorder saves, against all that went into it. */
#include "flight/flight.h"
#include "lib/harness.h"
#include "lib/world.h"
#include "recording/reader.h"
#include "recording/writer.h"

#define TICK_NS (NSEC_PER_SEC / WORLD_HZ)
#define TICKS 6000
#define NR_KEYS 2

/*
 * Passes records on, with answers among them about a thread that has just run. An
 * answer has two facts, whose values give their order.
 */
struct injector {
	struct sink sink;
	struct sink *out;
	GRand *random;
	u32 thread;
	bool answered[NR_KEYS][TICKS + 1];
};

struct audit {
	struct sink sink;
	u32 saved[NR_KEYS][TICKS + 1]; /* How many facts. */
	bool in_gap[TICKS + 1];
	u32 errors;
};

static void inject(struct sink *sink, const struct record *record)
{
	struct injector *in = container_of(sink, struct injector, sink);

	if (record->type == RECORD_RUN)
		in->thread = record->run.thread;
	if (record->type == RECORD_CLOCK && in->thread && record->clock.tick &&
	    !g_rand_int_range(in->random, 0, 8)) {
		struct record fact = {
			RECORD_FACT, .fact = { FACT_PEER, in->thread,
					       .tick = record->clock.tick - 1 }
		};

		fact.fact.resource = g_rand_int_range(in->random, 0, NR_KEYS);
		if (!in->answered[fact.fact.resource][fact.fact.tick]) {
			for (; fact.fact.value < 2; fact.fact.value++)
				sink_put(in->out, &fact);
		}
		in->answered[fact.fact.resource][fact.fact.tick] = true;
	}
	sink_put(in->out, record);
}

static void audit_put(struct sink *sink, const struct record *record)
{
	struct audit *audit = container_of(sink, struct audit, sink);
	const struct fact_record *fact = &record->fact;

	if (record->type == RECORD_FACT)
		audit->errors += fact->value !=
				 audit->saved[fact->resource][fact->tick]++;
	for (u64 i = 0; record->type == RECORD_GAP && i < record->gap.count; i++)
		audit->in_gap[record->gap.tick + i] = true;
}

/* Through a real file, whose reader checks every reference. */
static void fly(struct injector *in, struct audit *audit)
{
	struct world world = {
		.nr_threads = 3, .depth = 2, .ticks = TICKS, .stall_odds = 200
	};
	struct flight_options options = { .trigger_ns = 20 * TICK_NS,
					  .keep_ns = 40 * TICK_NS };
	const char *path = scratch_path("flight.data");
	struct writer *writer __destroy(writer) = writer_create(path, NULL);
	struct flight *flight __destroy(flight) =
		flight_create(&options, writer_sink(writer));
	enum ending ending;

	in->out = flight_sink(flight);
	world_play(&world, in->random, &in->sink);
	writer_flush(writer, NULL);
	g_assert(recording_read(path, &audit->sink, &ending, NULL));
	audit->errors += ending != ENDING_WHOLE;
}

TEST(an_answer_is_saved_just_if_it_stands_at_a_tick_that_is_saved)
{
	static struct injector in = { .sink = { inject } };
	static struct audit audit = { .sink = { audit_put } };
	g_autoptr(GRand) random = seeded_random();
	u32 nr_saved = 0, nr_from_gaps = 0, nr_dropped = 0;

	in.random = random;
	fly(&in, &audit);
	EXPECT_EQ(0, audit.errors);
	for (u32 key = 0; key < NR_KEYS; key++) {
		bool needed = false;

		for (u32 tick = TICKS; tick--;) {
			needed |= !audit.in_gap[tick];
			if (!in.answered[key][tick])
				continue;
			EXPECT_EQ(needed ? 2 : 0, audit.saved[key][tick])
			TH_LOG("resource %u, tick %u", key, tick);
			nr_saved += needed;
			nr_from_gaps += needed && audit.in_gap[tick];
			nr_dropped += !needed;
			needed = false;
		}
	}
	EXPECT_LT(0, nr_from_gaps);
	EXPECT_LT(nr_from_gaps, nr_saved);
	EXPECT_LT(0, nr_dropped);
}

TEST_HARNESS_MAIN
