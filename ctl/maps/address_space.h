/* SPDX-License-Identifier: GPL-2.0 */
/* The history of the executable mappings of one address space. */
#ifndef SAMPCTL_MAPS_ADDRESS_SPACE_H
#define SAMPCTL_MAPS_ADDRESS_SPACE_H

#include "maps/map_history.h"
#include "maps/proc_maps.h"
#include "util/attachment.h"

/*
 * An address space lasts from a fork or an exec to the next exec. The kernel
 * reports no unmapping, so a mapping holds until a newer one covers it. Under
 * the tracker's lock, except where noted.
 */
struct address_space {
	u32 tgid;
	u64 since_ns;
	struct file_root *root; /* See address_space_root(). */
	struct proc_maps *initial_maps; /* From the start. May be NULL. */
	struct proc_maps *reread_maps; /* For unreported changes. May be NULL. */
	struct map_history *history; /* From events. NULL before the first. */
	u64 version; /* Changes with the above. Unique among all spaces. */
	struct attachment jit; /* Used by the resolver's thread, unlocked. */
};

struct address_space *address_space_create(u32 tgid, u64 since_ns,
					   struct file_root *root);

/* A copy of @parent as it was at @since_ns. */
struct address_space *address_space_fork(const struct address_space *parent,
					 u32 tgid, u64 since_ns);
void address_space_destroy(struct address_space *space);

/* The latest root that is known. May be NULL. */
struct file_root *address_space_root(const struct address_space *space);

/* After @time_ns, /proc/PID/maps shows the next program, and must not be used. */
void address_space_end(struct address_space *space, u64 time_ns);

void address_space_map(struct address_space *space, struct binary_cache *cache,
		       const struct region *region, u32 tid, u64 time_ns);

/* Replaces @space->reread_maps, and takes over the reference to @maps. */
void address_space_set_reread_maps(struct address_space *space,
				   struct proc_maps *maps);

struct mapping *address_space_find(const struct address_space *space, u64 addr,
				   u64 time_ns);

/*
 * A key for caching what address_space_find() returns. While the version stays
 * the same, so do the results, and their mappings stay alive. 0: do not cache.
 */
u64 address_space_version(const struct address_space *space, u64 time_ns);

/* Settles @mapping->over_file at @addr, if the maps have been read since. */
void address_space_find_host(const struct address_space *space,
			     struct mapping *mapping, u64 addr);

/* The nearest mapping of a file that starts below @addr. */
struct mapping *address_space_find_below(const struct address_space *space,
					 u64 addr, u64 time_ns);

/* Drops the mappings that were covered before @time_ns. */
void address_space_prune(struct address_space *space, u64 time_ns);

#endif
