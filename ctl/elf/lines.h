/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the function, file and line of an address in DWARF. */
#ifndef SAMPCTL_ELF_LINES_H
#define SAMPCTL_ELF_LINES_H

#include "elf/lazy_units.h"

/* A function, and the line in it. What is unknown is NULL or 0. */
struct source_location {
	char *function;
	char *file;
	u32 line;
};

/* An array of struct source_location, which frees their strings. */
GArray *locations_create(void);

/* Takes over @function, if any, as the name of the outermost location. */
void locations_set_function(GArray *locations, char *function);

/* Reads only the compilation units that it is asked about. */
struct lines;

/* @lazy is NULL if all of @dwarf is in memory. The caller owns both. */
struct lines *lines_create(Dwarf *dwarf, struct lazy_units *lazy);
void lines_destroy(struct lines *lines);

/* Builds now the index of units that the first lookup would. */
void lines_preload(struct lines *lines);

/* Adds the function at @addr and then those inlined into it, if it knows any. */
void lines_find(struct lines *lines, u64 addr, GArray *locations);

#endif
