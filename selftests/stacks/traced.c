// SPDX-License-Identifier: GPL-2.0
/* Copies a stopped thread's registers and stack into one block. */
#include "stacks/traced.h"

#include <err.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "util/clock.h"
#include "util/error.h"

/* Words of Go's descriptor of a goroutine. */
enum {
	G_LOW,
	G_HIGH,
	G_M = 6,
	G_SP,
	G_WORDS
};

#define GO_SEARCH_WORDS 32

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

static ssize_t copy(u32 tid, void *to, u64 from, size_t size)
{
	return process_vm_readv(tid, &(struct iovec){ to, size }, 1,
				&(struct iovec){ (void *)from, size }, 1, 0);
}

static bool read_g(u32 tid, u64 address, u64 *g)
{
	return copy(tid, g, address, G_WORDS * 8) == G_WORDS * 8;
}

static bool is_on_stack(const u64 *g, u64 sp)
{
	return sp >= g[G_LOW] && sp < g[G_HIGH];
}

/* Returns the thread's m, with its first words in @m; or 0. */
static u64 find_m(u32 tid, u64 thread_pointer, u64 sp, u64 *m)
{
	u64 words[GO_SEARCH_WORDS] = {}, g[G_WORDS];

	copy(tid, words, thread_pointer - sizeof(words), sizeof(words));
	for (int i = 0; i < GO_SEARCH_WORDS; i++) {
		if (read_g(tid, words[i], g) && is_on_stack(g, sp) &&
		    copy(tid, m, g[G_M], sizeof(words)) == sizeof(words) &&
		    m[0] == words[i])
			return g[G_M];
	}
	return 0;
}

static bool find_goroutine(u32 tid, u64 thread_pointer, u64 sp, u64 *g)
{
	u64 m[GO_SEARCH_WORDS], thread = find_m(tid, thread_pointer, sp, m);

	for (int i = 1; thread && i < GO_SEARCH_WORDS; i++) {
		if (m[i] != m[0] && read_g(tid, m[i], g) && g[G_M] == thread &&
		    is_on_stack(g, g[G_SP]))
			return true;
	}
	return false;
}

void traced_add_goroutine(struct user_capture *capture, size_t cap)
{
	struct block *block = container_of(capture, struct block, capture);
	struct user_regs_struct r;
	u64 g[G_WORDS];

	if (ptrace(PTRACE_GETREGS, capture->tid, 0, &r) ||
	    !find_goroutine(capture->tid, r.fs_base, r.rsp, g))
		return;
	capture->interrupted_sp = g[G_SP];
	capture->interrupted_size =
		MAX(0, copy(capture->tid, block->stack + capture->stack_size,
			    g[G_SP], MIN(g[G_HIGH] - g[G_SP], cap)));
}

struct user_capture *traced_capture(u32 tgid, u32 tid, size_t cap)
{
	struct block *block = g_malloc(sizeof(*block) + 2 * cap);
	struct user_regs_struct r;
	ssize_t got;

	if (ptrace(PTRACE_GETREGS, tid, 0, &r))
		err(EXIT_FAILED, "thread %u", tid);
	got = copy(tid, block->stack, r.rsp, cap);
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
