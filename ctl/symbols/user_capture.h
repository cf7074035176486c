/* SPDX-License-Identifier: GPL-2.0 */
/* The registers and stack bytes of a thread's user mode, as they were copied. */
#ifndef SAMPCTL_SYMBOLS_USER_CAPTURE_H
#define SAMPCTL_SYMBOLS_USER_CAPTURE_H

#include "recording/record.h"
#include "unwind/unwind_state.h"

/* What a worker thread has found of a capture. See resolver_walk_early(). */
struct early_walk {
	u64 version; /* Of the address space; 0 if there is no result. */
	enum stack_quality quality;
	u32 stack; /* The outer frames, as far as the dictionary had them. */
	u32 nr_frames;
	u32 *frames; /* The rest, innermost first. Freed with g_free(). */
};

struct user_capture {
	u32 tgid;
	u32 tid;
	u64 time_ns;
	bool compat; /* 32-bit code. */
	/*
	 * In DWARF order. x86-64: rax rdx rcx rbx rsi rdi rbp rsp r8-r15 rip,
	 * also for 32-bit code. arm64: x0-x30 sp pc.
	 */
	const u64 *regs;
	size_t nr_regs;
	const u8 *stack; /* From the stack pointer up. */
	size_t stack_size;
	/* A second stack: the one that a signal interrupted, or a goroutine's. */
	u64 interrupted_sp;
	size_t interrupted_size;
	bool capped; /* The stack goes on past --stack-size. */
	bool in_syscall;
	struct early_walk early;
};

/* Returns false if @capture is of code that cannot be unwound. */
static inline bool user_capture_load(const struct user_capture *capture,
				     struct unwind_state *state)
{
	*state = (struct unwind_state){
		.arch = arch_of_capture(capture->nr_regs, capture->compat),
		.stack = capture->stack,
		.stack_size = capture->stack_size,
		.interrupted_sp = capture->interrupted_sp,
		.interrupted_size = capture->interrupted_size,
	};
	if (!state->arch)
		return false;
	arch_load_regs(state->arch, capture->regs, state->regs);
	state->stack_start = state->regs[state->arch->sp];
	return true;
}

#endif
