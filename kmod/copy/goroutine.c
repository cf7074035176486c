// SPDX-License-Identifier: GPL-2.0
/* Reads the bounds of a goroutine's stack from the descriptor that Go calls g. */
#include <linux/log2.h>
#include <linux/sizes.h>

#include "copy/arch.h"
#include "copy/goroutine.h"
#include "copy/user_memory.h"

#define SS_GO_MIN_STACK SZ_2K
#define SS_GO_MAX_STACK SZ_1G

/* How g begins. Go's compiler and cgo rely on these offsets. */
struct ss_goroutine {
	u64 low;
	u64 high;
	u64 guard; /* A little above @low, or a small negative number to preempt. */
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

unsigned long ss_goroutine_depth(const struct ss_capture *capture)
{
	unsigned long address = capture->regs[SS_ARCH_GO_REGISTER];
	struct ss_goroutine g;

	if (address < SZ_64K || !IS_ALIGNED(address, sizeof(u64)) ||
	    ss_user_memory_read(&g, address, sizeof(g), false) != sizeof(g) ||
	    !ss_goroutine_owns(&g, capture->sp))
		return 0;
	return g.high - capture->sp;
}
