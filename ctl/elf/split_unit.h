/* SPDX-License-Identifier: GPL-2.0 */
/*
 * With -gsplit-dwarf a program keeps only a skeleton of each compilation unit, with
 * its lines and addresses. The rest is in a .dwo file, or in one .dwp for all units.
 */
#ifndef SAMPCTL_ELF_SPLIT_UNIT_H
#define SAMPCTL_ELF_SPLIT_UNIT_H

#include <elfutils/libdw.h>

#include "elf/elf_file.h"

/* The debug sections of a .dwo or .dwp, in memory. */
struct split_file;

/* @file may be closed afterwards. Returns NULL if it needs over @budget bytes. */
struct split_file *split_file_create(struct elf_file *file, u64 *budget);
void split_file_put(struct split_file *file);

struct split_unit;

/* Returns NULL unless @file has the very unit that @skeleton stands for. */
struct split_unit *split_unit_create(struct split_file *file,
				     Dwarf_Die *skeleton);
void split_unit_destroy(struct split_unit *unit);

Dwarf_Die *split_unit_die(struct split_unit *unit);

/* dwarf_ranges() for a DIE of @unit. */
ptrdiff_t split_unit_ranges(const struct split_unit *unit, Dwarf_Die *die,
			    ptrdiff_t at, Dwarf_Addr *base, Dwarf_Addr *start,
			    Dwarf_Addr *end);

#endif
