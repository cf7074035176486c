/* SPDX-License-Identifier: GPL-2.0 */
/* Holds open the ELF files that stacks have touched, each version once. */
#ifndef SAMPCTL_FILES_BINARY_CACHE_H
#define SAMPCTL_FILES_BINARY_CACHE_H

#include "elf/elf_file.h"
#include "files/pin.h"
#include "util/attachment.h"

/* One version of a file. It stays readable if it is deleted or replaced. */
struct binary {
	struct elf_file *file; /* NULL once the cache has closed it. */
	struct file_root *root; /* Of the first process that touched it. */
	struct attachment symbols; /* Read on first use. */
	/* When it was last found to be the file of its id, and in which root. */
	u64 checked_ns;
	u64 checked_root;

	/* The cache's own. */
	char *key;
	GList link;
	u64 mapped_ns; /* When it was last seen to have a user. */
	_Atomic u32 refs; /* One for each user, and one while it is open. */
};

/*
 * Any thread may get and put the cache, take its pins and put a binary. The rest
 * is for the resolver's thread.
 */
struct binary_cache;

struct binary_cache *binary_cache_create(void);
struct binary_cache *binary_cache_get(struct binary_cache *cache);
void binary_cache_put(struct binary_cache *cache);
struct pins *binary_cache_pins(struct binary_cache *cache);

/* Takes over @file, and drops it if that version is held already. */
struct binary *binary_cache_add(struct binary_cache *cache,
				const struct file_id *id, struct elf_file *file,
				struct file_root *root);

/* The open version that was added last, or NULL. */
struct binary *binary_cache_find(struct binary_cache *cache,
				 const struct file_id *id);

/* Makes an open binary the last to be closed for lack of descriptors. */
void binary_cache_touch(struct binary_cache *cache, struct binary *binary);

struct binary *binary_get(struct binary *binary);
void binary_put(struct binary *binary); /* Accepts NULL. */

/* Closes unused binaries, except the latest few, which may be mapped again soon. */
void binary_cache_trim(struct binary_cache *cache, u64 time_ns);

/* If descriptors are short, closes binaries even if they are in use, and says so. */
bool binary_cache_make_room(struct binary_cache *cache);

void binary_cache_close(struct binary_cache *cache);

#endif
