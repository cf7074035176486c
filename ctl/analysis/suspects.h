/* SPDX-License-Identifier: GPL-2.0 */
/* Narrows down who may hold a lock that names no holder, and wakes nobody. */
#ifndef SAMPCTL_ANALYSIS_SUSPECTS_H
#define SAMPCTL_ANALYSIS_SUSPECTS_H

#include "analysis/wait.h"

#define MAX_SUSPECTS 3

struct suspects {
	u32 count; /* It may be more than there is room for. */
	bool each_other; /* There are none but the waiters, which may want different locks. */
	struct run runs[MAX_SUSPECTS];
};

/*
 * The threads of the process that neither wait for the lock nor wait for work, at
 * the end of the longest wait. Any thread may hold a lock, so this proves nothing.
 */
struct suspects suspects_of(const struct selection *sel, const struct wait *wait);

#endif
