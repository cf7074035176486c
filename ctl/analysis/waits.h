/* SPDX-License-Identifier: GPL-2.0 */
/* All the waits of a selection, ranked. */
#ifndef SAMPCTL_ANALYSIS_WAITS_H
#define SAMPCTL_ANALYSIS_WAITS_H

#include "analysis/chains.h"

struct waits {
	struct groups *groups;
	struct chains *chains;
	GPtrArray *ranked; /* The likeliest problem first. */
	GPtrArray *deadlocks; /* As from deadlocks_at(). */

	struct intern *causes;
	struct intern *table;
	struct intern *pair_counts;
};

/* Covers each run that is blocked or throttled. */
struct waits *waits_create(const struct selection *sel);
void waits_destroy(struct waits *waits);
DEFINE_DESTROY(waits)

/* The row of a selected run that waits. */
const struct wait *waits_find(const struct waits *waits,
			      const struct run_cursor *cursor);

/* A run that stands for the wait: its commonest stacks and resource. */
struct run wait_example(const struct wait *wait);

/* When its longest began: before the session, if negative. */
s64 wait_longest_since(const struct profile *profile, const struct wait *wait);

#endif
