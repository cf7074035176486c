/* SPDX-License-Identifier: GPL-2.0 */
/* Walks a copied user stack from frame to frame. */
#ifndef SAMPCTL_UNWIND_UNWIND_H
#define SAMPCTL_UNWIND_UNWIND_H

#include "recording/record.h"
#include "unwind/rule.h"
#include "unwind/unwind_state.h"

enum pc_kind {
	PC_FIRST, /* Where the thread is. */
	PC_INTERRUPTED, /* Where it was when a signal came. */
	PC_RETURN,
	PC_INFERRED, /* A return address, if an inferred rule is right. */
};

/* Called for each frame. Returns its rule, or NULL to end the walk. */
typedef const struct rule *(*unwind_visit)(void *data, u64 pc, enum pc_kind kind);

/*
 * Visits the frames of @state, innermost first. Returns STACK_CAPPED if a
 * longer copy of the stack could have led further.
 */
enum stack_quality unwind(struct unwind_state *state, unwind_visit visit,
			  void *data);

/* The CFA of the frame that @state is at. @sp_lost is as in RULE_LOSES_SP. */
bool unwind_cfa(struct unwind_state *state, const struct rule *rule,
		bool sp_lost, u64 *cfa);

#endif
