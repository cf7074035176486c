/* SPDX-License-Identifier: GPL-2.0 */
/* Where the events of forks, execs and mappings come from: the module, or perf. */
#ifndef SAMPCTL_MAPS_MAP_SOURCE_H
#define SAMPCTL_MAPS_MAP_SOURCE_H

#include "maps/tracker.h"
#include "util/error.h"

/* Calls must not overlap. @events is an array of struct map_event, which owns them. */
struct map_source {
	/* Appends all that has happened since the last call, in any order. */
	void (*read)(struct map_source *source, GPtrArray *events);
	/*
	 * Appends to @fds a struct pollfd for each buffer, which is readable when that
	 * is filling up. They stay open until the next call. It may append events too.
	 */
	void (*watch)(struct map_source *source, GArray *fds, GPtrArray *events);
	void (*destroy)(struct map_source *source);
	/* Set by read(): the very next event will make a buffer readable. */
	bool tells_of_next;
};

/* Fails on a kernel where the module cannot probe mappings. */
struct map_source *module_source_create(GError **err);

/* While this one exists, each thread on the machine costs more to create. */
struct map_source *perf_source_create(GError **err);

/* Whether that takes less time than module_source_create(): it grows with the CPUs. */
bool perf_source_is_quick_to_create(void);

#endif
