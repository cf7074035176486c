/* SPDX-License-Identifier: GPL-2.0 */
/* Finds cycles of threads that wait for each other. */
#ifndef SAMPCTL_ANALYSIS_DEADLOCK_H
#define SAMPCTL_ANALYSIS_DEADLOCK_H

#include "profile/profile.h"

/*
 * A lock's owner is read a moment after its waiter is, so for a tick a cycle
 * can seem to be where none is. Only a wait that lasts can be part of one.
 */
bool wait_is_lasting(const struct profile *profile, const struct run *run);

/*
 * The cycles of lasting waits at @tick. Each is a GArray of struct run, whose
 * resource is held by the thread of the next, and that of the last by the first.
 */
GPtrArray *deadlocks_at(const struct profile *profile, u64 tick);

/* For each thread, whether it is in one of @cycles. To be freed. */
bool *deadlocked_threads(const struct profile *profile, const GPtrArray *cycles);

#endif
