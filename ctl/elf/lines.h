/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the function, file and line of an address in DWARF. */
#ifndef SAMPCTL_ELF_LINES_H
#define SAMPCTL_ELF_LINES_H

#include "elf/lazy_units.h"
#include "elf/location.h"
#include "elf/split_unit.h"
#include "util/ranges.h"

#define MAX_INLINED_CALLS 128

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

/* The DIEs around an address. */
struct code_scopes {
	Dwarf_Die unit; /* Has the lines. */
	const struct split_unit *split; /* Has the functions, if @unit is a skeleton. */
	struct range entry; /* The part of the function's code that it begins with. */
	u32 count;
	/* The function, and then the calls inlined into it. */
	Dwarf_Die functions[1 + MAX_INLINED_CALLS];
};

/* Returns false if no unit has @addr. */
bool lines_scopes(struct lines *lines, u64 addr, struct code_scopes *scopes);

/* Adds the function at @addr and then those inlined into it, if it knows any. */
void lines_find(struct lines *lines, u64 addr, GArray *locations);

#endif
