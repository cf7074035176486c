/* SPDX-License-Identifier: GPL-2.0 */
/* How many samples have each function, or each line, on a stack. */
#ifndef SAMPCTL_ANALYSIS_USAGE_H
#define SAMPCTL_ANALYSIS_USAGE_H

#include "profile/tally.h"
#include "util/intern.h"

enum grain {
	BY_FUNCTION,
	/*
	 * A function with no known line stands for its lines. A kernel stack
	 * with no line at all is left out if there is a user stack.
	 */
	BY_LINE,
};

struct place {
	struct place_key {
		const char *name;
		const char *object;
		const char *file;
		u64 line;
	} key;
	const struct frame *frame;
	struct tally total; /* Once for each sample, however deep it recurs. */
	struct tally self; /* As the innermost place. */
	/* The place that it calls most, and by how many samples over all others. */
	const struct place *callee;
	u64 callee_lead;
	u32 nesting;
};

struct usage {
	const struct profile *profile;
	struct tally all;
	struct intern *places;
	u32 *frame_places; /* For each frame, the number of its place. */

	enum grain grain;
	u32 *stack_places;
	struct tally *stack_tallies;
};

/* Add runs, then finish it once. */
struct usage *usage_create(const struct profile *profile, enum grain grain);
void usage_destroy(struct usage *usage);
DEFINE_DESTROY(usage)

void usage_add(struct usage *usage, const struct run_cursor *cursor);
void usage_finish(struct usage *usage);

/* All three steps, for every run of a selection. */
struct usage *usage_of(const struct selection *sel, enum grain grain);

/* The places that have samples, most first. They stay the usage's. */
GPtrArray *usage_ranked(const struct usage *usage, bool by_self);

#endif
