/* SPDX-License-Identifier: GPL-2.0 */
/* Opens the .eh_frame unwind tables of an ELF file. */
#ifndef SAMPCTL_ELF_EH_FRAME_H
#define SAMPCTL_ELF_EH_FRAME_H

#include <elfutils/libdw.h>

#include "elf/elf_file.h"

/* Returns NULL if there is none, it is too large, or the file has changed. */
Dwarf_CFI *eh_frame_open(const struct elf_file *file);

#endif
