/* SPDX-License-Identifier: GPL-2.0 */
/* Shares a loop among threads. */
#ifndef SAMPCTL_UTIL_PARALLEL_H
#define SAMPCTL_UTIL_PARALLEL_H

#include "util/types.h"

/* Does the items from @start up to @end. Unlike a job, it must not block. */
typedef void (*parallel_fn)(void *data, u32 start, u32 end);

/* How many threads are worth using: one for each CPU that we may run on, up to 8. */
u32 parallel_threads(void);

/* Returns once all @count items are done. The caller is one of the threads. */
void parallel_run(parallel_fn fn, void *data, u32 count, u32 nr_threads);

#endif
