/* SPDX-License-Identifier: GPL-2.0 */
/* Remembers the kernel stacks of recent captures, as a few make up nearly all. */
#ifndef SAMPCTL_COLLECT_KERNEL_STACKS_H
#define SAMPCTL_COLLECT_KERNEL_STACKS_H

#include "netlink/event.h"

#define KERNEL_STACKS_BITS 7
#define KERNEL_STACKS_DEPTH 30

struct recent_kernel_stack {
	u64 generation;
	u16 nr_frames;
	bool exact;
	u32 id;
	u64 frames[KERNEL_STACKS_DEPTH];
};

/* It starts as zeros. */
struct kernel_stacks {
	u64 generation;
	struct recent_kernel_stack recent[1 << KERNEL_STACKS_BITS];
};

/* Where the number of @event's kernel stack is kept, as 0 if it is new; or NULL. */
u32 *kernel_stacks_slot(struct kernel_stacks *stacks, const struct event *event);

static inline void kernel_stacks_forget(struct kernel_stacks *stacks)
{
	stacks->generation++;
}

#endif
