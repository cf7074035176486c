/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a string attribute of an untrusted DIE. */
#ifndef SAMPCTL_ELF_DIE_STRING_H
#define SAMPCTL_ELF_DIE_STRING_H

#include <elfutils/libdw.h>

/*
 * Returns NULL if @die itself has none. dwarf_attr_integrate() is not used, as from a
 * skeleton it would go on to open whatever path that names.
 */
const char *die_string(Dwarf_Die *die, unsigned int name);

#endif
