/* SPDX-License-Identifier: GPL-2.0 */
/* Decides which of the other users of a CPU or a disk are worth naming. */
#ifndef SAMPCTL_WAITS_FINDERS_COMPETITORS_H
#define SAMPCTL_WAITS_FINDERS_COMPETITORS_H

#include "waits/finders/search.h"

struct competitor {
	u32 tgid; /* 0 for what is no process, and has only a @comm. */
	const char *comm;
	u64 use; /* In any unit. */
	const char *detail; /* If NULL, that of the fact. */
};

GArray *competitors_create(void);

/*
 * Sorts @competitors, the best first, and drops those that do not matter. That
 * is all of them, unless together they had a good part of @total.
 */
void competitors_select(GArray *competitors, u64 total);

/*
 * Adds a fact like @fact for each that matters, with its share of @total and its
 * cgroup for @controller. Returns whether there was any.
 */
bool search_add_competitors(struct search *search, GArray *competitors,
			    u64 total, const char *controller,
			    const struct finder_fact *fact);

#endif
