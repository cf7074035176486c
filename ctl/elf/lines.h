/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the function, file and line of an address in DWARF. */
#ifndef SAMPCTL_ELF_LINES_H
#define SAMPCTL_ELF_LINES_H

#include "elf/lazy_units.h"
#include "elf/location.h"
#include "elf/split_unit.h"

/* Reads only the compilation units that it is asked about. */
struct lines;

/* @lazy is NULL if all of @dwarf is in memory. The caller owns both. */
struct lines *lines_create(Dwarf *dwarf, struct lazy_units *lazy);
void lines_destroy(struct lines *lines);

/* Returns the split unit that a skeleton stands for, or NULL. Asked once for each. */
typedef struct split_unit *(*split_finder)(void *data, Dwarf_Die *skeleton);

void lines_set_split_finder(struct lines *lines, split_finder find, void *data);

/* Builds now the index of units that the first lookup would. */
void lines_preload(struct lines *lines);

/* Adds the function at @addr and then those inlined into it, if it knows any. */
void lines_find(struct lines *lines, u64 addr, GArray *locations);

#endif
