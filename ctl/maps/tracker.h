/* SPDX-License-Identifier: GPL-2.0 */
/* Knows what code each followed process had mapped at any recent time. */
#ifndef SAMPCTL_MAPS_TRACKER_H
#define SAMPCTL_MAPS_TRACKER_H

#include "maps/address_space.h"

/*
 * tracker_apply() may be called from any thread, and the other functions only
 * from the resolver's thread. What they return is valid until
 * tracker_advance().
 */
struct tracker;

enum map_event_type {
	MAP_EVENT_MAP,
	MAP_EVENT_FORK,
	MAP_EVENT_EXEC,
	MAP_EVENT_LOST, /* Of any process. */
};

struct map_event {
	enum map_event_type type;
	u64 time_ns;
	u32 tgid;
	u32 tid;
	u32 parent; /* Of a fork. */
	struct region region; /* Of a map. */
};

struct map_event *map_event_copy(const struct map_event *event);
void map_event_free(void *event);

/* @children: whether the forks of a followed process are followed too. */
struct tracker *tracker_create(bool children);
void tracker_destroy(struct tracker *tracker);

/* Events come in the order of their times, and are of every process. */
void tracker_apply(struct tracker *tracker, const struct map_event *event);

/* Follows @tgid from now on, if it is not followed yet. */
void tracker_follow(struct tracker *tracker, u32 tgid);

/* The same, and returns the address space that it had at @time_ns. */
struct address_space *tracker_space(struct tracker *tracker, u32 tgid,
				    u64 time_ns);

u64 tracker_version(struct tracker *tracker, const struct address_space *space,
		    u64 time_ns);
struct mapping *tracker_find(struct tracker *tracker,
			     const struct address_space *space, u64 addr,
			     u64 time_ns);
struct mapping *tracker_find_below(struct tracker *tracker,
				   const struct address_space *space, u64 addr,
				   u64 time_ns);

void tracker_find_host(struct tracker *tracker, const struct address_space *space,
		       struct mapping *mapping, u64 addr);

/*
 * Reads the maps again, as mremap() makes no event. Returns NULL if that was
 * done within the last second, or if the address space is gone.
 */
struct proc_maps *tracker_reread_maps(struct tracker *tracker,
				      struct address_space *space);

void tracker_advance(struct tracker *tracker, u64 time_ns);

struct binary_cache *tracker_binaries(struct tracker *tracker);

/* Whether a MAP_EVENT_LOST has come. */
bool tracker_lost_events(struct tracker *tracker);

#endif
