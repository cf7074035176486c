/* SPDX-License-Identifier: GPL-2.0 */
/* Finds one wait that is far longer than the others. */
#ifndef SAMPCTL_ANALYSIS_STALL_H
#define SAMPCTL_ANALYSIS_STALL_H

#include "analysis/waits.h"

/* A wait whose longest is out of all proportion to the habits of its group. */
struct stall {
	const struct wait *wait; /* NULL if there is none. */
	u64 usual_ns;
};

/* Returns the worst. @told has the waits that the user knows of already. */
struct stall stall_find(const struct waits *waits, GPtrArray *told);

#endif
