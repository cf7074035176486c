// SPDX-License-Identifier: GPL-2.0
/* Reads the bounds of a goroutine's stack from the descriptor that Go calls g. */
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "copy/arch.h"
#include "copy/goroutine.h"
#include "copy/user_memory.h"

#define SS_GO_MIN_STACK SZ_2K
#define SS_GO_MAX_STACK SZ_1G
#define SS_GO_SIGNAL_STACK SZ_32K
/* How far a thread's variables, and Go's descriptor of it, are searched for a g. */
#define SS_GO_SEARCH_WORDS 32

/* How g begins, from Go 1.18 on. */
struct ss_goroutine {
	u64 low;
	u64 high;
	u64 guard; /* A little above @low, or a small negative number to preempt. */
	u64 unused[3];
	u64 thread; /* Its m, which begins with the g of the thread's own stack. */
	u64 saved_sp; /* Where it left its stack. */
};

/* In other code the register holds anything, such as the bounds of a buffer. */
static bool ss_goroutine_owns(const struct ss_goroutine *g, unsigned long sp)
{
	u64 size = g->high - g->low;

	return sp >= g->low && sp < g->high && is_power_of_2(size) &&
	       size >= SS_GO_MIN_STACK && size <= SS_GO_MAX_STACK &&
	       IS_ALIGNED(g->low, SS_GO_MIN_STACK) &&
	       (g->guard >= -(u64)SZ_4K ||
		(g->guard > g->low && g->guard < g->low + size / 2));
}

static bool ss_goroutine_read(struct ss_goroutine *g, unsigned long address)
{
	return address >= SZ_64K && IS_ALIGNED(address, sizeof(u64)) &&
	       ss_user_memory_read(g, address, sizeof(*g), false) == sizeof(*g);
}

unsigned long ss_goroutine_depth(const struct ss_capture *capture)
{
	struct ss_goroutine g;

	if (!ss_goroutine_read(&g, capture->regs[SS_ARCH_GO_REGISTER]) ||
	    !ss_goroutine_owns(&g, capture->sp))
		return 0;
	return g.high - capture->sp;
}

bool ss_goroutine_possible(const struct task_struct *task)
{
	return task->sas_ss_size >= SS_GO_SIGNAL_STACK;
}

/*
 * C code reuses the register that holds g, but Go also keeps g in a thread-local
 * variable. Those lie below the thread pointer on x86-64, and above it on arm64.
 * Returns the address of the thread's m, and leaves its first words in @words.
 */
static unsigned long ss_goroutine_thread(const struct ss_capture *capture,
					 u64 *words)
{
	const size_t size = SS_GO_SEARCH_WORDS * sizeof(u64);
	const bool below = IS_ENABLED(CONFIG_X86_64);
	struct ss_goroutine g;
	u64 first;
	int i;

	if (ss_user_memory_read(words, capture->thread_pointer - below * size,
				size, false) != size)
		return 0;
	for (i = 0; i < SS_GO_SEARCH_WORDS; i++) {
		u64 address = words[below ? SS_GO_SEARCH_WORDS - 1 - i : i];

		if (!ss_goroutine_read(&g, address) || capture->sp < g.low ||
		    capture->sp >= g.high)
			continue;
		if (ss_user_memory_read(&first, g.thread, sizeof(first),
					false) != sizeof(first) ||
		    first != address)
			continue;
		return ss_user_memory_read(words, g.thread, size, false) == size ?
			       g.thread :
			       0;
	}
	return 0;
}

unsigned long ss_goroutine_caller(const struct ss_capture *capture,
				  unsigned long *depth)
{
	u64 words[SS_GO_SEARCH_WORDS];
	unsigned long thread = ss_goroutine_thread(capture, words);
	struct ss_goroutine g;
	int i;

	/* Where m has the goroutine depends on the version of Go. */
	for (i = 1; thread && i < SS_GO_SEARCH_WORDS; i++) {
		if (words[i] == words[0] || !ss_goroutine_read(&g, words[i]) ||
		    g.thread != thread || !ss_goroutine_owns(&g, g.saved_sp))
			continue;
		*depth = g.high - g.saved_sp;
		return g.saved_sp;
	}
	return 0;
}
