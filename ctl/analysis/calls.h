/* SPDX-License-Identifier: GPL-2.0 */
/* Counts the callers or the callees of a function, the subject. */
#ifndef SAMPCTL_ANALYSIS_CALLS_H
#define SAMPCTL_ANALYSIS_CALLS_H

#include "analysis/paths.h"

/* Counts each sample once, however often a path has the function. */
struct call_count {
	struct tally tally;
	const struct path *last;
};

/* A function that calls the subject, or that the subject calls. */
struct related_function {
	struct related_key {
		const char *name;
		const char *object;
	} key;
	const struct frame *frame;
	struct call_count any;
	struct call_count direct;
	u32 distance; /* The fewest calls between the two. */
};

enum call_direction {
	CALLERS,
	CALLEES,
};

struct calls {
	const char *pattern; /* What names the subject. */
	enum call_direction direction;
	struct tally all;
	struct call_count subject;
	GPtrArray *ranked; /* struct related_function, most direct calls first. */

	struct paths *paths;
	bool *is_subject; /* For each frame. */
	struct intern *related;
};

/* Fails as paths_create() does. */
struct calls *calls_create(const struct selection *sel, const char *pattern,
			   enum call_direction direction, GError **err);
void calls_destroy(struct calls *calls);
DEFINE_DESTROY(calls)

#endif
