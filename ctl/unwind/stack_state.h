/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracks rsp and rbp along a path of x86-64 instructions, relative to the
 * values that they had at the start of the path.
 */
#ifndef SAMPCTL_UNWIND_STACK_STATE_H
#define SAMPCTL_UNWIND_STACK_STATE_H

#include <Zydis/Zydis.h>

#include "util/types.h"

enum stack_base {
	BASE_UNKNOWN,
	BASE_SP,
	BASE_FP,
};

/* The starting value of rsp or rbp, plus an offset. */
struct stack_value {
	enum stack_base base;
	s64 offset;
};

struct stack_state {
	struct stack_value sp;
	struct stack_value fp;
	struct stack_value fp_pushed_at; /* Where the starting rbp was saved. */
	struct stack_value fp_popped_from; /* Where rbp came from, if it is unknown. */
};

#define STACK_STATE_INIT                                   \
	{                                                  \
		.sp = { BASE_SP, 0 }, .fp = { BASE_FP, 0 } \
	}

struct instruction {
	ZydisDecodedInstruction info;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* A call is assumed to return, and so changes nothing. */
void stack_state_apply(struct stack_state *state, const struct instruction *insn);

/* False if either is unknown. */
bool stack_value_equal(struct stack_value a, struct stack_value b);

#endif
