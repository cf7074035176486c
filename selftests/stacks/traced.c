// SPDX-License-Identifier: GPL-2.0
/* Copies a stopped thread's registers and stack into one block. */
#include "stacks/traced.h"

#include <err.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "util/clock.h"
#include "util/error.h"

struct block {
	struct user_capture capture;
	u64 regs[17];
	u8 stack[];
};

bool traced_seize(u32 tid)
{
	return !ptrace(PTRACE_SEIZE, tid, 0, 0) &&
	       !ptrace(PTRACE_INTERRUPT, tid, 0, 0);
}

struct user_capture *traced_capture(u32 tgid, u32 tid, size_t cap)
{
	struct block *block = g_malloc(sizeof(*block) + cap);
	struct user_regs_struct r;
	ssize_t got;

	if (ptrace(PTRACE_GETREGS, tid, 0, &r))
		err(EXIT_FAILED, "thread %u", tid);
	got = process_vm_readv(tid, &(struct iovec){ block->stack, cap }, 1,
			       &(struct iovec){ (void *)r.rsp, cap }, 1, 0);
	*block = (struct block){
		.regs = { r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp,
			  r.rsp, r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14,
			  r.r15, r.rip },
	};
	block->capture = (struct user_capture){
		.tgid = tgid,
		.tid = tid,
		.time_ns = now_ns(),
		.compat = r.cs == 0x23,
		.regs = block->regs,
		.nr_regs = G_N_ELEMENTS(block->regs),
		.stack = block->stack,
		.stack_size = MAX(got, 0),
		.capped = got == (ssize_t)cap,
	};
	return &block->capture;
}
