/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_FILES_BINARY_CACHE_H
#define SAMPCTL_FILES_BINARY_CACHE_H

#include "elf/elf_file.h"
#include "files/file_root.h"

/* What the kernel says of a mapped file. */
struct file_id {
	u64 device;
	u64 inode;
	char *path;
};

/* One version of a file, held open so that it may be deleted or replaced. */
struct binary {
	struct elf_file *file;
	struct origin *origin; /* Of the first process that mapped it. */
	struct object *object; /* Made on first use, by the resolver's thread. */
	unsigned int users; /* Under the shelf's lock. */
};

/* The binaries that are held. Any thread may use it. */
struct shelf;

struct shelf *shelf_create(void);
struct shelf *shelf_get(struct shelf *shelf);
void shelf_put(struct shelf *shelf);

/* Each returns a binary, to be released, or NULL. */

/* Takes over @file, and drops it if that version is held already. */
struct binary *shelf_add(struct shelf *shelf, const struct file_id *id,
			 struct elf_file *file, struct origin *origin);

/* The version that was added last, unless it has been written to since. */
struct binary *shelf_find(struct shelf *shelf, const struct file_id *id);

void shelf_release(struct shelf *shelf, struct binary *binary);

/* Unused binaries stay for the next process that maps them, up to a point. */
void shelf_trim(struct shelf *shelf);

#endif
