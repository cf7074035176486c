/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows a walk to say which of a frame's registers are true. The unwinder does
 * not care: it leaves in each register whatever a callee had there.
 */
#ifndef SAMPCTL_UNWIND_FRAME_STATE_H
#define SAMPCTL_UNWIND_FRAME_STATE_H

#include "unwind/rule.h"
#include "unwind/unwind_state.h"

struct frame_state {
	struct unwind_state machine;
	u64 known; /* A bit for each register that has this frame's value. */
	u64 cfa;
	bool has_cfa;
};

/* The registers that are known in the innermost frame. */
u64 known_at_capture(const struct arch *arch, bool in_syscall);

/*
 * Sets @frame from the @machine that a walk visits, whose @rule may be NULL.
 * Returns the registers that are known in its caller.
 */
u64 frame_state_init(struct frame_state *frame,
		     const struct unwind_state *machine, u64 known,
		     const struct rule *rule);

#endif
