/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_ELF_LINES_H
#define SAMPCTL_ELF_LINES_H

#include <elfutils/libdw.h>
#include <glib.h>

#include "util/types.h"

/* A function, and the line in it. What is unknown is NULL or 0. */
struct source_location {
	char *function;
	char *file;
	u32 line;
};

/* An array that frees the strings of its places. */
GArray *locations_create(void);

/* Takes over @function, if any, as the name of the outermost place. */
void locations_set_function(GArray *locations, char *function);

/* Finds the source of addresses in DWARF, reading only the units asked for. */
struct lines;

struct lines *lines_create(Dwarf *dwarf);
void lines_destroy(struct lines *lines);

/* Adds the function at @addr and then those inlined into it, if it knows any. */
void lines_find(struct lines *lines, u64 addr, GArray *locations);

#endif
