/* SPDX-License-Identifier: GPL-2.0 */
/* Evaluates the DWARF expressions of call frame information. */
#ifndef SAMPCTL_UNWIND_EXPR_H
#define SAMPCTL_UNWIND_EXPR_H

#include <elfutils/libdw.h>

#include "unwind/unwind_state.h"

/* Returns false if the expression cannot be evaluated. */
bool expr_evaluate(const Dwarf_Op *ops, size_t count,
		   struct unwind_state *state, u64 cfa, u64 *result);

#endif
