/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the split compilation units of one program, in its .dwp or their .dwo files. */
#ifndef SAMPCTL_SYMBOLS_SPLIT_DWARF_H
#define SAMPCTL_SYMBOLS_SPLIT_DWARF_H

#include "elf/split_unit.h"
#include "files/search_path.h"

struct split_dwarf;

/* Opens nothing yet. @path is the program's. */
struct split_dwarf *split_dwarf_create(const struct search_path *search_path,
				       const struct lookup_context *context,
				       const char *path);
void split_dwarf_destroy(struct split_dwarf *split);

/* A split_finder: see elf/lines.h. */
struct split_unit *split_dwarf_find(void *split, Dwarf_Die *skeleton);

/* What is wrong with the first unit that was not found, or NULL. */
const char *split_dwarf_problem(const struct split_dwarf *split);

#endif
