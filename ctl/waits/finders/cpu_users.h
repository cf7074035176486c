/* SPDX-License-Identifier: GPL-2.0 */
/* Finds why a process that is ready has no CPU. */
#ifndef SAMPCTL_WAITS_FINDERS_CPU_USERS_H
#define SAMPCTL_WAITS_FINDERS_CPU_USERS_H

#include "waits/finders/cpu_watch.h"

/*
 * Adds who had the CPUs that the watched process wanted, and its affinity if that
 * is to blame. If it was @throttled, only CPUs that were all busy count.
 */
void search_add_cpu_users(struct search *search, const struct cpu_watch *watch,
			  bool throttled);

/* Answers FIND_CPU_LIMIT and FIND_CPU_USERS, since the one bears on the other. */
void find_cpu(struct search *search);

#endif
