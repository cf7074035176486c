/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of the program that the summary shows. */
#ifndef SAMPCTL_ANALYSIS_HOT_LINES_H
#define SAMPCTL_ANALYSIS_HOT_LINES_H

#include "analysis/verdict.h"

/* A line of the program, and the samples of a group that have it on a stack. */
struct hot_line {
	const struct group *group;
	const struct frame *frame;
	struct tally tally;
};

/*
 * The few lines of the busiest groups that say most, most samples first. A
 * line that only leads to another, or that only waits for work, says little.
 */
GArray *hot_lines(const struct verdict *verdict);

#endif
