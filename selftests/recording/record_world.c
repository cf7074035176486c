// SPDX-License-Identifier: GPL-2.0
/*
 * record_world FILE THREADS SLEEPERS DEPTH TICKS: records a made-up process.
 * Prints the truth as JSON: the number of samples of each "tid, name, state,
 * frame..." (split by tabs), and the number of waits that a thread ended.
 */
#include <jansson.h>
#include <stdlib.h>

#include "lib/scratch.h"
#include "lib/world.h"
#include "profile/names.h"
#include "recording/writer.h"
#include "util/text.h"

static json_t *samples;

static void count(G_GNUC_UNUSED struct world *world, u32 tid, const char *raw,
		  enum state state, const char *stack)
{
	g_autofree char *name = text_printable(raw);
	g_autofree char *key = g_strdup_printf("%u\t%s\t%s\t%s", tid, name,
					       state_names[state], stack);
	json_int_t before = json_integer_value(json_object_get(samples, key));

	json_object_set_new(samples, key, json_integer(before + 1));
}

int main(int argc, char **argv)
{
	struct writer *writer __destroy(writer) = NULL;
	g_autoptr(GRand) random = seeded_random();
	g_autoptr(GError) err = NULL;
	struct world world = { .stall_odds = 50 };

	if (argc != 6)
		return EXIT_USAGE;
	world.nr_threads = strtoul(argv[2], NULL, 10);
	world.nr_sleepers = strtoul(argv[3], NULL, 10);
	world.depth = strtoul(argv[4], NULL, 10);
	world.ticks = strtoul(argv[5], NULL, 10);
	/* A large world's count would dwarf its recording. */
	world.on_sample = world.depth < 100 ? count : NULL;
	samples = json_object();

	writer = writer_create(argv[1], &err);
	if (!writer)
		return error_report(err);
	world_play(&world, random, writer_sink(writer));
	if (!writer_check(writer, &err))
		return error_report(err);
	return json_dumpf(json_pack("{so sI}", "samples", samples, "wakers",
				    (json_int_t)world.nr_wakers),
			  stdout, 0);
}
