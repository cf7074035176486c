/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the finders that a question asks for. */
#ifndef SAMPCTL_WAITS_FINDERS_TABLE_H
#define SAMPCTL_WAITS_FINDERS_TABLE_H

#include "waits/finders.h"
#include "waits/finders/search.h"

/* A question, and all the searches that answer it. */
struct inquiry {
	struct question question;
	GPtrArray *searches; /* Those that have a pass to come. */
	GPtrArray *facts; /* At the end, at least one: FACT_NOTHING will do. */
	bool cut_short; /* So the facts must not replace an earlier answer. */
};

struct inquiry *inquiry_create(const struct question *question);
void inquiry_destroy(struct inquiry *inquiry);
DEFINE_DESTROY(inquiry)

/*
 * Runs the passes that are due by @due_ns. Returns when the next one is, or 0
 * once the facts are complete.
 */
u64 inquiry_advance(struct inquiry *inquiry, struct round *round, u64 due_ns);

#endif
