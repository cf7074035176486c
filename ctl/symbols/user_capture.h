/* SPDX-License-Identifier: GPL-2.0 */
/* The registers and stack bytes of a thread's user mode, as they were copied. */
#ifndef SAMPCTL_SYMBOLS_USER_CAPTURE_H
#define SAMPCTL_SYMBOLS_USER_CAPTURE_H

#include "util/types.h"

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
	/* After an alternate signal stack comes the one that was interrupted. */
	u64 interrupted_sp;
	size_t interrupted_size;
	bool capped; /* The stack goes on past --stack-size. */
};

#endif
