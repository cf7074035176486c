/* SPDX-License-Identifier: GPL-2.0 */
/* Holds open the ELF files that targets have mapped, each version once. */
#ifndef SAMPCTL_FILES_BINARY_CACHE_H
#define SAMPCTL_FILES_BINARY_CACHE_H

#include "elf/elf_file.h"
#include "files/file_root.h"
#include "util/attachment.h"

/* What the kernel says of a mapped file. */
struct file_id {
	u64 device;
	u64 inode;
	char *path;
};

/* One version of a file. It stays readable if it is deleted or replaced. */
struct binary {
	struct elf_file *file;
	struct file_root *root; /* Of the first process that mapped it. */
	/* Its symbols, which the resolver's thread reads on first use. */
	struct attachment symbols;
	unsigned int users; /* Under the cache's lock. */
};

/* Any thread may use the cache. */
struct binary_cache;

struct binary_cache *binary_cache_create(void);
struct binary_cache *binary_cache_get(struct binary_cache *cache);
void binary_cache_put(struct binary_cache *cache);

/* Each returns a binary, to be released, or NULL. */

/* Takes over @file, and drops it if that version is held already. */
struct binary *binary_cache_add(struct binary_cache *cache,
				const struct file_id *id, struct elf_file *file,
				struct file_root *root);

/* The version that was added last, unless it has been written to since. */
struct binary *binary_cache_find(struct binary_cache *cache,
				 const struct file_id *id);

void binary_cache_release(struct binary_cache *cache, struct binary *binary);

/* Closes unused binaries, except the latest few, which may be mapped again. */
void binary_cache_trim(struct binary_cache *cache);

#endif
