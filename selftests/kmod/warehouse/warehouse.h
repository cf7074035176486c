/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The ioctls of /dev/warehouse, a module for the guests that stages waits in the
 * kernel. Its names are a business's, so that a verdict cannot get a required word
 * by quoting them.
 *
 * A shelf has one lock of each kind, and a work item. Shelf 0 is static, and the
 * others are on the heap. Each call takes what it names, stays for a time, and lets
 * go. So the first caller is the holder, and later ones wait.
 */
#ifndef SELFTESTS_WAREHOUSE_H
#define SELFTESTS_WAREHOUSE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define WAREHOUSE_SHELVES 81

struct warehouse_order {
	__u32 shelf;
	__u32 microseconds; /* 0: until a signal comes. */
	__s32 fd; /* For WAREHOUSE_PAGE, a file of tmpfs. */
};

enum warehouse_call {
	WAREHOUSE_MUTEX,
	WAREHOUSE_MUTEX_INTERRUPTIBLE,
	WAREHOUSE_READ,
	WAREHOUSE_WRITE,
	WAREHOUSE_PERCPU_READ,
	WAREHOUSE_PERCPU_WRITE,
	WAREHOUSE_WORK, /* Queues the work, which lasts as long as the call. */
	WAREHOUSE_FLUSH,
	WAREHOUSE_PAGE, /* Locks the file's first page. */
	WAREHOUSE_REPLACE, /* The old shelf is freed as its last caller leaves. */
	WAREHOUSE_SPIN,
	WAREHOUSE_MMAP_READ,
	WAREHOUSE_RTNL,
	WAREHOUSE_BUSY_MUTEX, /* The holder computes. */
	NR_WAREHOUSE_CALLS,
};

#define WAREHOUSE_IOCTL(call) _IOW('w', call, struct warehouse_order)

#endif
