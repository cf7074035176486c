/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to find who or what is behind a wait. */
#ifndef SAMPCTL_WAITS_FINDERS_H
#define SAMPCTL_WAITS_FINDERS_H

/* A row of the catalogue lists those that suit its kind of wait. */
enum finder {
	FIND_FILE_LOCK = 1 << 0, /* The holder of a file's lock or lease. */
	FIND_PEER = 1 << 1, /* The other end of the call's pipe or socket. */
	FIND_POLLED = 1 << 2, /* The descriptors of a poll, and their peers. */
	FIND_CHILD = 1 << 3,
	FIND_FUSE_SERVER = 1 << 4,
	FIND_DEVICE = 1 << 5, /* The mount and the block device under the file. */
	FIND_DISK_USERS = 1 << 6, /* Who else has requests on that device. */
	FIND_DIRTIERS = 1 << 7, /* Who dirties its pages. */
	FIND_JOURNAL_USERS = 1 << 8, /* Who fills its journal. */
	FIND_IO_LIMIT = 1 << 9,
	FIND_MEMORY_LIMIT = 1 << 10,
	FIND_CPU_LIMIT = 1 << 11,
	FIND_CPU_USERS = 1 << 12, /* Who had the CPU, and the affinity. */
	FIND_SWAP = 1 << 13, /* The device is that of swap, whatever the call. */
	FIND_TRACER = 1 << 14,
	FIND_OWN_CHILDREN = 1 << 15, /* The thread's, though its call names none. */
	FIND_FANOTIFY = 1 << 16, /* The listener that has to allow an access. */
};

#endif
