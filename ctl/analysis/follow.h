/* SPDX-License-Identifier: GPL-2.0 */
/* Takes one step along an edge of the wait-for graph. */
#ifndef SAMPCTL_ANALYSIS_FOLLOW_H
#define SAMPCTL_ANALYSIS_FOLLOW_H

#include "analysis/graph.h"

/* Whether the other party only brought the news, and was not itself awaited. */
bool edge_is_messenger(const struct profile *profile, const struct run *run,
		       const struct edge *edge);

/*
 * Sets @next to the whole run that the other party was in at @tick. False if
 * that party was not sampled, or if what it did has no bearing on @run.
 * @next may be @run.
 */
bool edge_follow(const struct profile *profile, const struct run *run,
		 const struct edge *edge, u64 tick, struct run *next);

#endif
