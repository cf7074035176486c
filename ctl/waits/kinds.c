// SPDX-License-Identifier: GPL-2.0
/* The names and properties of each kind of resource. */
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

/* Where a sentence needs other words than a script does. */
static const char *const resource_kind_phrases[NR_RESOURCE_KINDS] = {
	[RESOURCE_PI_MUTEX] = "PI mutex",
	[RESOURCE_KERNEL_MUTEX] = "kernel mutex",
	[RESOURCE_FROZEN_FS] = "frozen file system",
	[RESOURCE_PAGE_FAULT] = "page fault",
	[RESOURCE_RECLAIM] = "memory reclaim",
	[RESOURCE_BLOCK_IO] = "block I/O",
	[RESOURCE_CPU_QUOTA] = "CPU quota",
};

const char *resource_kind_text(enum resource_kind kind)
{
	return resource_kind_phrases[kind] ?: resource_kind_names[kind];
}

bool resource_is_lock(enum resource_kind kind)
{
	return kind == RESOURCE_MUTEX || kind == RESOURCE_PI_MUTEX ||
	       kind == RESOURCE_RWLOCK || kind == RESOURCE_KERNEL_MUTEX ||
	       kind == RESOURCE_RWSEM;
}

bool resource_is_thing(enum resource_kind kind)
{
	return resource_is_lock(kind) || kind == RESOURCE_FUTEX ||
	       kind == RESOURCE_CONDITION || kind == RESOURCE_SEMAPHORE ||
	       kind == RESOURCE_FROZEN_FS || kind == RESOURCE_CPU_QUOTA;
}
