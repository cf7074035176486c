/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A linker that drops a function (--gc-sections, COMDAT) leaves its DWARF behind,
 * at an address of 0 or little more. A large one then overlaps live code.
 */
#ifndef SAMPCTL_ELF_DROPPED_H
#define SAMPCTL_ELF_DROPPED_H

#include <gelf.h>

#include "util/types.h"

/* Whatever DWARF says begins below this address has been dropped. */
u64 first_code_address(Elf *elf);

/*
 * Moves the dropped sequences of the line table at @offset of .debug_line out of
 * the way, in memory. It must come before libdw reads that table, because libdw
 * sorts the rows of all sequences together.
 */
void hide_dropped_lines(Elf_Data *debug_line, u64 offset, u64 first_code);

#endif
