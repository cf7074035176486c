/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the mount and the block device that a wait is for. */
#ifndef SAMPCTL_WAITS_FINDERS_WAIT_DEVICE_H
#define SAMPCTL_WAITS_FINDERS_WAIT_DEVICE_H

#include "waits/finders/io_watch.h"

/* All zeros if it is not known. */
struct wait_device {
	dev_t disk;
	const struct mount *mount; /* It belongs to a struct mount_cache. */
	u64 inode;
	u32 ways; /* A bit for each enum direction that the wait may be in. */
};

/* Whether the system call says by itself which file the wait is for. */
bool question_names_file(const struct question *question);

/* For such a question. */
struct wait_device wait_device_of_call(const struct question *question,
				       struct mount_cache *mounts);

/* For a page fault, sync() or a wait for asynchronous I/O, once the watch is over. */
struct wait_device wait_device_infer(const struct question *question,
				     struct io_watch *watch);

#endif
