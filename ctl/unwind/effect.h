/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_UNWIND_EFFECT_H
#define SAMPCTL_UNWIND_EFFECT_H

#include <Zydis/Zydis.h>

#include "util/types.h"

/* What x86-64 instructions do to the stack, in terms of where a walk began. */

enum anchor {
	ANCHOR_UNKNOWN,
	ANCHOR_SP,
	ANCHOR_FP,
};

/* The first value of rsp or rbp, plus an offset. */
struct term {
	enum anchor anchor;
	s64 offset;
};

struct stack_state {
	struct term sp;
	struct term fp;
	struct term fp_pushed_at; /* Where the first rbp has been put. */
	struct term fp_popped_from; /* Where rbp came from, if it is unknown. */
};

#define STACK_STATE_INIT                                       \
	{                                                      \
		.sp = { ANCHOR_SP, 0 }, .fp = { ANCHOR_FP, 0 } \
	}

struct instruction {
	ZydisDecodedInstruction info;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* A call is taken to return, and so has no effect. */
void effect_apply(struct stack_state *state, const struct instruction *insn);

/* False if either is unknown. */
bool term_is_same(struct term a, struct term b);

#endif
