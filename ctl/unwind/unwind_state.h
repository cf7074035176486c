/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers of one frame, and the copy of the stack, which is the only
 * memory that the unwinder can read.
 */
#ifndef SAMPCTL_UNWIND_UNWIND_STATE_H
#define SAMPCTL_UNWIND_UNWIND_STATE_H

#include <string.h>

#include "unwind/arch.h"

struct unwind_state {
	const struct arch *arch;
	u64 regs[MAX_REGS];
	const u8 *stack;
	u64 stack_start;
	size_t stack_size;
	/* A second stack: the one that a signal interrupted, or a goroutine's. */
	u64 interrupted_sp;
	size_t interrupted_size;
	bool overran; /* A read went past the end of the stack's copy. */
};

static inline bool stack_read(struct unwind_state *state, u64 addr, size_t size,
			      u64 *value)
{
	u64 offset = addr - state->stack_start;

	if (addr < state->stack_start)
		return false;
	if (offset > state->stack_size || size > state->stack_size - offset) {
		state->overran = true;
		return false;
	}
	*value = 0;
	memcpy(value, state->stack + offset, size);
	return true;
}

static inline bool stack_read_word(struct unwind_state *state, u64 addr,
				   u64 *value)
{
	/* A constant size lets the copy be one load. */
	return state->arch->word_size == 8 ? stack_read(state, addr, 8, value) :
					     stack_read(state, addr, 4, value);
}

#endif
