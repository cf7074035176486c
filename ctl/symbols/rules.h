/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the best unwind rule that an object has for an address. */
#ifndef SAMPCTL_SYMBOLS_RULES_H
#define SAMPCTL_SYMBOLS_RULES_H

#include "symbols/elf_object.h"

/* Never NULL: the last resort is the frame pointer. */
struct rule *rules_find(struct elf_object *object, u64 addr, bool is_return);

/* False only if @addr is certainly no return address. */
bool rules_can_return_to(struct elf_object *object, u64 addr);

#endif
