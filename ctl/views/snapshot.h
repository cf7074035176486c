/* SPDX-License-Identifier: GPL-2.0 */
/* Every thread's stacks at one tick. */
#ifndef SAMPCTL_VIEWS_SNAPSHOT_H
#define SAMPCTL_VIEWS_SNAPSHOT_H

#include <stdio.h>

#include "profile/profile.h"

/*
 * Equal stacks are grouped, and the most urgent come first. Among many programs,
 * those that just sleep are left out unless @sleepers.
 */
void snapshot_print(FILE *file, const struct profile *profile, u64 tick,
		    bool sleepers);

/* One document, with all the threads at each tick. */
void snapshot_print_json(FILE *file, const struct profile *profile);

#endif
