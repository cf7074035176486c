/* SPDX-License-Identifier: GPL-2.0 */
/* Divides "ulimit -n" among the things of which a machine can have thousands. */
#ifndef SAMPCTL_UTIL_FD_LIMIT_H
#define SAMPCTL_UTIL_FD_LIMIT_H

#include <glib.h>
#include <sys/resource.h>

/* In sixteenths of the limit. The other five are left for the rest of sampctl. */
enum fd_share {
	FDS_FOR_ROOTS = 1,
	FDS_FOR_PINS = 2,
	FDS_FOR_JOBS = 2,
	FDS_FOR_ELF_FILES = 6,
};

/* Past this, memory and threads are scarcer than descriptors. */
#define MAX_SHARED_FDS 4096

static inline unsigned int fd_limit(enum fd_share share)
{
	struct rlimit limit = { MAX_SHARED_FDS, MAX_SHARED_FDS };

	getrlimit(RLIMIT_NOFILE, &limit);
	return MAX(MIN(limit.rlim_cur, MAX_SHARED_FDS) * share / 16, 1);
}

#endif
