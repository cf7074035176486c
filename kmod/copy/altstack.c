// SPDX-License-Identifier: GPL-2.0
/* Finds the stack that a handler on an alternate signal stack interrupted. */
#include <linux/signal.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <asm/sigcontext.h>
#include <asm/ucontext.h>

#include "copy/altstack.h"

/* The vector registers above a context take up to 11 KiB, with AMX. */
#define SS_MAX_SIGNAL_FRAME SZ_16K
#define SS_CONTEXT_ALIGN 16
#define SS_CONTEXT_USED offsetofend(struct ucontext, uc_mcontext.sp)

static unsigned long ss_word_at(const u8 *bytes)
{
	unsigned long word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

#define ss_context_word(context, member) \
	ss_word_at((context) + offsetof(struct ucontext, member))

/*
 * The size of a signal frame depends on state that the kernel does not export,
 * so search for the ucontext in the frame: its uc_stack describes this very stack.
 */
unsigned long ss_altstack_interrupted_sp(const u8 *copy, u32 size,
					 unsigned long sp, unsigned long base)
{
	unsigned long top = sp + size;
	u32 depth = top - ALIGN_DOWN(top - SS_CONTEXT_USED, SS_CONTEXT_ALIGN);
	u32 limit = min_t(u32, size, SS_MAX_SIGNAL_FRAME);

	for (; depth <= limit; depth += SS_CONTEXT_ALIGN) {
		const u8 *context = copy + size - depth;

		if (ss_context_word(context, uc_stack.ss_sp) == base &&
		    ss_context_word(context, uc_stack.ss_size) == top - base)
			return ss_context_word(context, uc_mcontext.sp);
	}
	return 0;
}
