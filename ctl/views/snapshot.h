/* SPDX-License-Identifier: GPL-2.0 */
/* The output of sampctl snapshot. */
#ifndef SAMPCTL_VIEWS_SNAPSHOT_H
#define SAMPCTL_VIEWS_SNAPSHOT_H

#include <stdio.h>

#include "profile/profile.h"

/*
 * Every thread's stacks at @tick, equal ones grouped, with what each waits
 * for, for how long, and who holds it. Deadlocks come first.
 */
void snapshot_print(FILE *file, const struct profile *profile, u64 tick);

#endif
