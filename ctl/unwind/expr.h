/* SPDX-License-Identifier: GPL-2.0 */
/* Evaluates the DWARF expressions of call frame information and of locations. */
#ifndef SAMPCTL_UNWIND_EXPR_H
#define SAMPCTL_UNWIND_EXPR_H

#include <elfutils/libdw.h>

#include "unwind/unwind_state.h"

/* What an expression can read. */
struct expr_inputs {
	struct unwind_state *machine;
	u64 known; /* A bit for each register that may be read. */
	/* Gives what the CFA, DW_OP_fbreg, DW_OP_addr or DW_OP_entry_value pushes. */
	bool (*operand)(void *data, const Dwarf_Op *op, u64 *value);
	void *data;
};

/* Returns false if the expression cannot be evaluated. */
bool expr_run(const Dwarf_Op *ops, size_t count,
	      const struct expr_inputs *inputs, u64 *result);

/* The same for call frame information, which takes every register to be known. */
bool expr_evaluate(const Dwarf_Op *ops, size_t count,
		   struct unwind_state *state, u64 cfa, u64 *result);

#endif
