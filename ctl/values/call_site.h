/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a function's calls say of entry values. An argument that is no longer needed
 * is often described as "what this register had on entry", which only the caller's
 * record of the call can give.
 */
#ifndef SAMPCTL_VALUES_CALL_SITE_H
#define SAMPCTL_VALUES_CALL_SITE_H

#include "symbols/elf_object.h"

/* The struct passed_register of the call that returns to @addr; or NULL. */
GArray *call_site_registers(Dwarf_Die *function, u64 addr);

/* Where that call went, if its instruction says so; or 0. */
u64 call_site_target(const struct elf_object *object, u64 addr);

/*
 * Whether @function is known to make no tail call. Else it may have been entered
 * again, with other arguments, since its caller called it.
 */
bool makes_no_tail_call(Dwarf_Die *function);

#endif
