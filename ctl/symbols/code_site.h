/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_CODE_SITE_H
#define SAMPCTL_SYMBOLS_CODE_SITE_H

#include "symbols/elf_object.h"

/* @flags is FRAME_RETURN or 0. */
const struct code_site *code_site_at(struct elf_object *object, u64 addr,
				     u32 flags);

/* Whether code could return to @addr, for all that its instructions show. */
bool is_return_site(struct elf_object *object, u64 addr);

#endif
