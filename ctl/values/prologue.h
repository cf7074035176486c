/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Compilers describe a frame as it is in the body of its function. A thread can be
 * sampled while the frame is being built or torn down, and a debugger would then
 * print whatever is in the wrong slot.
 */
#ifndef SAMPCTL_VALUES_PROLOGUE_H
#define SAMPCTL_VALUES_PROLOGUE_H

#include "symbols/elf_object.h"

/* Where the function of @scopes has stored its arguments, by its line table. */
u64 prologue_end(struct code_scopes *scopes);

/*
 * Whether @reg, which is the function's frame base, has at @addr the value that it
 * has in the body. The function starts at @entry, and its body at @body.
 */
bool frame_base_is_set(const struct elf_object *object, u64 reg, u64 entry,
		       u64 body, u64 addr);

/*
 * Whether the code has just moved SP, or the register that the CFA is reckoned from,
 * and the CFI at @addr does not know. That of clang 14 for arm64 is right only in a
 * function's body.
 */
bool cfi_lags_behind(const struct elf_object *object, u64 addr);

#endif
