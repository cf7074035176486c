/* SPDX-License-Identifier: GPL-2.0 */
/* Works out what part of a process's I/O was on one disk. */
#ifndef SAMPCTL_WAITS_FINDERS_DISK_USE_H
#define SAMPCTL_WAITS_FINDERS_DISK_USE_H

#include "waits/finders/io_watch.h"

/* The storage that a question is about. */
struct storage {
	dev_t disk;
	GArray *stack; /* Its disk_stack(). */
	bool exact; /* Only this device counts, and none that shares a disk with it. */
	u64 inode; /* Of the file that is waited for, or 0. */
	GHashTable *meets; /* Answers of disk_stack_meets(), by device. */
};

struct storage *storage_create(dev_t disk, u64 inode, bool exact);
void storage_destroy(struct storage *storage);
DEFINE_DESTROY(storage)

bool storage_includes(const struct storage *storage, dev_t disk);

/* What a process is shown to have done there. */
struct disk_use {
	u64 bytes[NR_DIRECTIONS];
	u64 write_rate; /* On any disk, over its whole life. */
	bool has_file; /* Other than a log that stands still. */
	bool has_direct_file;
	bool has_same_file;
	u32 new_files; /* Those that it was seen to open for writing. */

	/* Sightings: a blocked thread at a look. */
	u32 blocked;
	u32 shut_out;
	u32 in_writeback;
	u32 changing;
};

struct disk_use disk_use_of(const struct io_watch *watch,
			    const struct io_user *user,
			    const struct storage *storage);

#endif
