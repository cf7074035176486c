// SPDX-License-Identifier: GPL-2.0
/* The name of each kind of resource. */
#include "waits/kinds.h"

const char *const resource_kind_names[NR_RESOURCE_KINDS] = {
	[RESOURCE_OTHER] = "other",
	[RESOURCE_FILE] = "file",
	[RESOURCE_PIPE] = "pipe",
	[RESOURCE_SOCKET] = "socket",
	[RESOURCE_POLL] = "poll",
	[RESOURCE_TIMER] = "timer",
	[RESOURCE_SIGNAL] = "signal",
	[RESOURCE_CHILD] = "child",
	[RESOURCE_FUTEX] = "futex",
	[RESOURCE_MUTEX] = "mutex",
	[RESOURCE_PI_MUTEX] = "pi_mutex",
	[RESOURCE_RWLOCK] = "rwlock",
	[RESOURCE_CONDITION] = "condition",
	[RESOURCE_SEMAPHORE] = "semaphore",
	[RESOURCE_JOIN] = "join",
	[RESOURCE_KERNEL_MUTEX] = "kernel_mutex",
	[RESOURCE_RWSEM] = "rwsem",
	[RESOURCE_FROZEN_FS] = "frozen_fs",
	[RESOURCE_PAGE_FAULT] = "page_fault",
	[RESOURCE_RECLAIM] = "reclaim",
	[RESOURCE_BLOCK_IO] = "block_io",
	[RESOURCE_CPU_QUOTA] = "cpu_quota",
	[RESOURCE_FREEZER] = "freezer",
};
