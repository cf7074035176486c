/* SPDX-License-Identifier: GPL-2.0 */
/* For programs that do a set amount of work, with or without a fix. */
#ifndef SELFTESTS_CRITICAL_FIX_H
#define SELFTESTS_CRITICAL_FIX_H

#include "workload.h"

/* How many of its fixes have been made: the program's one argument. */
static long fixed;

/* Returns when all @count threads have. */
static inline void run_pool(const char *name, void *(*fn)(void *), int count)
{
	pthread_t threads[count];

	for (int i = 0; i < count; i++)
		threads[i] = spawn(name, fn, NULL);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

#endif
