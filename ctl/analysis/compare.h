/* SPDX-License-Identifier: GPL-2.0 */
/* Compares two recordings. */
#ifndef SAMPCTL_ANALYSIS_COMPARE_H
#define SAMPCTL_ANALYSIS_COMPARE_H

#include "profile/tally.h"

/*
 * Two recordings side by side. Nothing is matched by an address or by the name
 * of a binary, and a line goes by its text, so a rebuild keeps them alike.
 */

enum compared {
	COMPARE_FUNCTIONS,
	COMPARE_LINES,
	COMPARE_WAITS,
	NR_COMPARED,
};

enum side {
	BEFORE,
	AFTER,
	NR_SIDES,
};

struct difference {
	double values[NR_SIDES];
	double delta;
	bool noise; /* 0 is inside the 95% interval of @delta. */
};

struct change {
	char *name; /* As of the later recording that has it. */
	struct tally tallies[NR_SIDES];
	struct difference seconds;
	struct difference share;
};

/* Of struct change: those beyond the noise first, and then the largest. */
GPtrArray *compare(const struct selection *const sides[NR_SIDES],
		   enum compared what);

#endif
