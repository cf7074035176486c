/* SPDX-License-Identifier: GPL-2.0 */
/* The mappings that events have reported for an address space, by address and time. */
#ifndef SAMPCTL_MAPS_MAP_HISTORY_H
#define SAMPCTL_MAPS_MAP_HISTORY_H

#include "maps/mapping.h"

struct map_history;

struct map_history *map_history_create(void);

/* A copy without what was mapped after @time_ns. */
struct map_history *map_history_copy(const struct map_history *history,
				     u64 time_ns);
void map_history_destroy(struct map_history *history);

/* @mapping is the newest, and hides what it overlaps from its time on. */
void map_history_add(struct map_history *history, struct mapping *mapping);

u64 map_history_newest_ns(const struct map_history *history);

/* Whether all of @region is anonymous memory by now. */
bool map_history_is_anonymous(const struct map_history *history,
			      const struct region *region);

/* If a file was mapped at @addr after @time_ns, @remapped_ns is set to when. */
struct mapping *map_history_find(const struct map_history *history, u64 addr,
				 u64 time_ns, u64 *remapped_ns);

/* The nearest mapping of a file that starts below @addr. */
struct mapping *map_history_find_below(const struct map_history *history,
				       u64 addr, u64 time_ns);

/* Drops what was hidden before @time_ns. */
void map_history_prune(struct map_history *history, u64 time_ns);

#endif
