/* SPDX-License-Identifier: GPL-2.0 */
/* Names the JIT-compiled code of one process. */
#ifndef SAMPCTL_SYMBOLS_JIT_H
#define SAMPCTL_SYMBOLS_JIT_H

#include "symbols/frame_builder.h"
#include "unwind/rule.h"

struct jit;

/* @root may be NULL. */
struct jit *jit_create(struct frame_builder *builder, struct file_root *root,
		       u32 tgid);
void jit_destroy(struct jit *jit);

u32 jit_frame(struct jit *jit, u64 addr, u32 flags, u64 time_ns);

/*
 * The rule for code that is known to keep no frame pointer, or else NULL. Ask
 * after jit_frame(), which reads the map. The rule stays the jit's.
 */
const struct rule *jit_rule(struct jit *jit, const struct arch *arch, u64 addr,
			    u32 flags);

#endif
