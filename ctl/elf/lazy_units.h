/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decompresses .debug_info and .debug_line only as far as the compilation units
 * that are asked for. The two are most of a file's DWARF.
 */
#ifndef SAMPCTL_ELF_LAZY_UNITS_H
#define SAMPCTL_ELF_LAZY_UNITS_H

#include <elfutils/libdw.h>

#include "elf/elf_file.h"

/*
 * To libdw each section ends after a whole unit, so a reference to a later unit
 * fails cleanly, and can be followed after lazy_units_load_all().
 */
struct lazy_units;

/* Call before libdw sees @file. Returns NULL unless both are compressed. */
struct lazy_units *lazy_units_create(struct elf_file *file);
void lazy_units_destroy(struct lazy_units *units);

/* Finds the unit of @addr in .debug_aranges, and loads it with its lines. */
bool lazy_units_find(struct lazy_units *units, Dwarf *dwarf, u64 addr,
		     Dwarf_Die *unit);

/* Returns false if the DWARF is damaged. */
bool lazy_units_load_all(struct lazy_units *units);

/* Whether decompressing has failed. If so, no unit may be read any more. */
bool lazy_units_damaged(const struct lazy_units *units);

#endif
