/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the DWARF sections of an untrusted file safe for libdw to read. */
#ifndef SAMPCTL_ELF_DWARF_SECTIONS_H
#define SAMPCTL_ELF_DWARF_SECTIONS_H

#include <elfutils/libdw.h>

#include "elf/elf_file.h"

/*
 * Hides all but the sections that names, lines and unwinding need, and @with_values
 * those that arguments need. Returns how much memory these will take.
 */
u64 dwarf_sections_choose(const struct elf_file *file, bool with_values);

/* Decompresses the chosen sections. Returns NULL if they are damaged. */
Dwarf *dwarf_sections_open(struct elf_file *file);

#endif
