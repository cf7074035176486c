/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the cgroup whose io.max holds a thread's I/O back. */
#ifndef SAMPCTL_WAITS_FINDERS_IO_LIMIT_H
#define SAMPCTL_WAITS_FINDERS_IO_LIMIT_H

#include "waits/finders/cgroups.h"
#include "waits/finders/io_watch.h"

/* The limits of a thread's cgroups, and their counters at its creation. */
struct io_limits;

/* Takes over @cgroups. */
struct io_limits *io_limits_create(GPtrArray *cgroups);
void io_limits_destroy(struct io_limits *limits);

/*
 * Whether a limit of @limit a second was in the way, if @done went through in @ns
 * and one request counts as up to @request. @disk_idle says that the disk cannot
 * be the reason for a wait.
 */
bool io_limit_is_hit(u64 limit, u64 done, u64 request, u64 ns, bool disk_idle);

/*
 * Adds the limit on a device of @stack that is nearest to what went through, if
 * one is hit, and returns the path of its cgroup, or NULL. @ways has a bit for
 * each enum direction that the thread may be waiting in.
 */
const char *search_add_io_limit(struct search *search,
				const struct io_limits *limits,
				const struct io_watch *watch,
				const GArray *stack, u32 ways);

#endif
