/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names the PLT stubs, through which an object calls into others. Few of them
 * have symbols, and some have no CFI.
 */
#ifndef SAMPCTL_ELF_PLT_H
#define SAMPCTL_ELF_PLT_H

#include "elf/elf_file.h"

struct plt;

struct plt *plt_create(const struct elf_file *file);
void plt_destroy(struct plt *plt);

bool plt_contains(const struct plt *plt, u64 addr);

/* "memcpy@plt", to be freed; or NULL. */
char *plt_name(const struct plt *plt, u64 addr);

#endif
