/* SPDX-License-Identifier: GPL-2.0 */
/* Finds cycles of threads that wait for each other. */
#ifndef SAMPCTL_ANALYSIS_DEADLOCK_H
#define SAMPCTL_ANALYSIS_DEADLOCK_H

#include "profile/selection.h"

/*
 * The cycles of lasting waits at @tick, among all threads.
 * Each is a GArray of struct run, whose
 * resource is held by the thread of the next, and that of the last by the first.
 */
GPtrArray *deadlocks_at(const struct selection *sel, u64 tick);

/* For each thread, whether it is in one of @cycles. To be freed. */
bool *deadlocked_threads(const struct profile *profile, const GPtrArray *cycles);

#endif
