/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_MAPS_ADDRESS_SPACE_H
#define SAMPCTL_MAPS_ADDRESS_SPACE_H

#include "maps/proc_maps.h"

/*
 * The history of the code in one address space, from a fork or an exec to the
 * next exec. The kernel reports no unmapping, so a mapping holds until a newer
 * one covers it. Under the tracker's lock, but for what is marked.
 */
struct space {
	u32 tgid;
	u64 since_ns;
	struct origin *origin; /* The latest that is known. May be NULL. */
	struct survey *survey; /* What was there at the start. May be NULL. */
	struct survey *resurvey; /* For what no event told of. May be NULL. */
	GPtrArray *mappings; /* From events, oldest first. */
	u32 nr_settled; /* So many of them have had what they cover removed. */
	u64 version; /* Changes with the above, and is no other space's. */
	struct jit *jit; /* The resolver's. */
};

struct space *space_create(u32 tgid, u64 since_ns, struct origin *origin);

/* A copy of @parent as it was at @since_ns. */
struct space *space_fork(const struct space *parent, u32 tgid, u64 since_ns);
void space_destroy(struct space *space);

/* A survey that opens the maps after this sees the next program. */
void space_end(struct space *space, u64 time_ns);

void space_map(struct space *space, struct shelf *shelf,
	       const struct region *region, u32 tid, u64 time_ns);

/* Replaces the resurvey, whose reference it takes over. */
void space_resurvey(struct space *space, struct survey *survey);

struct mapping *space_find(const struct space *space, u64 addr, u64 time_ns);

/*
 * While this stays the same and is not 0, space_find() finds again whatever it
 * has found, and that is kept alive.
 */
u64 space_version(const struct space *space, u64 time_ns);

/* The nearest mapping of a file that starts below @addr. */
struct mapping *space_find_below(const struct space *space, u64 addr,
				 u64 time_ns);

/* Drops the mappings that were covered before @time_ns. */
void space_settle(struct space *space, u64 time_ns);

#endif
