/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tells a tracker of every fork, exec and executable mapping on the machine.
 * These are what perf calls sideband events.
 */
#ifndef SAMPCTL_MAPS_SIDEBAND_H
#define SAMPCTL_MAPS_SIDEBAND_H

#include "maps/tracker.h"
#include "util/error.h"

/* It runs on a thread of its own. */
struct sideband;

/*
 * @forks: whether processes that are yet to be born will be sampled.
 * @brief: whether it is needed for only a moment.
 */
struct sideband *sideband_create(struct tracker *tracker, bool forks,
				 bool brief, GError **err);
void sideband_destroy(struct sideband *sideband);

/* On return, the tracker has had all the events up to @time_ns. */
void sideband_catch_up(struct sideband *sideband, u64 time_ns);

#endif
