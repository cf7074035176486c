/* SPDX-License-Identifier: GPL-2.0 */
/* One stack and one label for each sample, as other viewers expect. */
#ifndef SAMPCTL_EXPORT_JOINED_STACK_H
#define SAMPCTL_EXPORT_JOINED_STACK_H

#include "analysis/critical.h"

/*
 * Other viewers know one stack for each sample, and nothing of its quality. A
 * joined stack is a marker frame if frames are missing, then the user frames,
 * then the kernel's. It is never empty, and can be part of an intern key.
 */
struct joined_stack {
	u32 marks;
	u32 user_stack;
	u32 kernel_stack;
};

struct joined_stack joined_stack_of(const struct run *run);

/* Of a piece of the critical path. It has one more mark if its root is unknown. */
struct joined_stack joined_stack_of_root(const struct critical_cursor *piece);

/* Fills @frames with pointers to struct frame, outermost first. */
void joined_stack_frames(const struct profile *profile,
			 const struct joined_stack *joined, GPtrArray *frames);

/* As run_describe(), but empty unless the run waits for more than a CPU. */
char *run_wait(const struct profile *profile, const struct run *run);

#endif
