/* SPDX-License-Identifier: GPL-2.0 */
/* Names the function that a DIE of DWARF is, or is an inlined call of. */
#ifndef SAMPCTL_ELF_DIE_NAMES_H
#define SAMPCTL_ELF_DIE_NAMES_H

#include <elfutils/libdw.h>

#include "elf/location.h"

struct die_names;

struct die_names *die_names_create(void);
void die_names_destroy(struct die_names *names);

/* Sets the function of @location, and what goes with it. */
void die_names_find(struct die_names *names, Dwarf_Die *die,
		    struct source_location *location);

#endif
