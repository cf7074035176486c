/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_RULES_H
#define SAMPCTL_SYMBOLS_RULES_H

#include "symbols/object.h"

/* Finds the best rule that an object has for an address. */

Dwarf_CFI *rules_open_eh_frame(const struct elf_file *file);

/* Never NULL: the last resort is the frame pointer. */
struct rule *rules_find(struct object *object, u64 addr, bool is_return);

/* False only if @addr is certainly no return address. */
bool rules_can_return_to(struct object *object, u64 addr);

#endif
