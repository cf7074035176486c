/* SPDX-License-Identifier: GPL-2.0 */
/* The unwind rule and the frames of an address, cached in its object. */
#ifndef SAMPCTL_SYMBOLS_CODE_SITE_H
#define SAMPCTL_SYMBOLS_CODE_SITE_H

#include "symbols/elf_object.h"

/* @flags is FRAME_RETURN or 0. */
const struct code_site *code_site_at(struct elf_object *object, u64 addr,
				     u32 flags);

/* Whether the instructions allow @addr to be a return address. */
bool is_return_site(struct elf_object *object, u64 addr);

#endif
