/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_MAPS_ADDRESS_SPACE_H
#define SAMPCTL_MAPS_ADDRESS_SPACE_H

#include "maps/proc_maps.h"
#include "util/attachment.h"

/*
 * The history of the code in one address space, from a fork or an exec to the
 * next exec. The kernel reports no unmapping, so a mapping holds until a newer
 * one covers it. Under the tracker's lock, but for what is marked.
 */
struct address_space {
	u32 tgid;
	u64 since_ns;
	struct file_root *root; /* The latest that is known. May be NULL. */
	struct proc_maps *initial_maps; /* What was there at the start. May be NULL. */
	struct proc_maps *reread_maps; /* For what no event told of. May be NULL. */
	GPtrArray *mappings; /* From events, oldest first. */
	u32 nr_pruned; /* So many of them have had what they cover removed. */
	u64 version; /* Changes with the above, and is no other space's. */
	struct attachment jit; /* Used by the resolver's thread, unlocked. */
};

struct address_space *address_space_create(u32 tgid, u64 since_ns,
					   struct file_root *root);

/* A copy of @parent as it was at @since_ns. */
struct address_space *address_space_fork(const struct address_space *parent,
					 u32 tgid, u64 since_ns);
void address_space_destroy(struct address_space *space);

/* A survey that opens the maps after this sees the next program. */
void address_space_end(struct address_space *space, u64 time_ns);

void address_space_map(struct address_space *space, struct binary_cache *cache,
		       const struct region *region, u32 tid, u64 time_ns);

/* Replaces the resurvey, whose reference it takes over. */
void address_space_set_reread_maps(struct address_space *space,
				   struct proc_maps *maps);

struct mapping *address_space_find(const struct address_space *space, u64 addr,
				   u64 time_ns);

/*
 * While this stays the same and is not 0, space_find() finds again whatever it
 * has found, and that is kept alive.
 */
u64 address_space_version(const struct address_space *space, u64 time_ns);

/* The nearest mapping of a file that starts below @addr. */
struct mapping *address_space_find_below(const struct address_space *space,
					 u64 addr, u64 time_ns);

/* Drops the mappings that were covered before @time_ns. */
void address_space_prune(struct address_space *space, u64 time_ns);

#endif
