/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_ELF_PLT_H
#define SAMPCTL_ELF_PLT_H

#include "elf/elf_file.h"

/* The stubs that call into other objects. Few have symbols, and some no CFI. */
struct plt;

struct plt *plt_create(const struct elf_file *file);
void plt_destroy(struct plt *plt);

bool plt_contains(const struct plt *plt, u64 addr);

/* "memcpy@plt", to be freed; or NULL. */
char *plt_name(const struct plt *plt, u64 addr);

#endif
