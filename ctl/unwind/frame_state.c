// SPDX-License-Identifier: GPL-2.0
/* Carries the set of known registers from a frame to its caller. */
#include "unwind/frame_state.h"

#include "unwind/expr.h"
#include "unwind/unwind.h"

/* With these, the CFA is no more than a guess, or is on another stack. */
#define NO_SURE_CFA                                                       \
	(RULE_OUTERMOST | RULE_DEAD_END | RULE_INFERRED | RULE_SWITCHES | \
	 RULE_ON_GOROUTINE)

u64 known_at_capture(const struct arch *arch, bool in_syscall)
{
	return (REG_BIT(arch->nr_regs) - 1) &
	       ~(in_syscall ? arch->syscall_clobbers : 0);
}

static bool is_recovered(struct frame_state *frame, const struct value *saved)
{
	u64 slot = frame->cfa + saved->offset;

	if (!saved->in_memory)
		return !saved->ops && (saved->base == REG_CFA ||
				       frame->known & REG_BIT(saved->base));
	if (saved->ops && !expr_evaluate(saved->ops, saved->nr_ops,
					 &frame->machine, frame->cfa, &slot))
		return false;
	/* Below SP it has been popped again, or else is in the red zone. */
	return slot >= frame->machine.stack_start;
}

u64 frame_state_init(struct frame_state *frame,
		     const struct unwind_state *machine, u64 known,
		     const struct rule *rule)
{
	const struct arch *arch = machine->arch;
	bool sp_lost = !(known & REG_BIT(arch->sp));
	u64 in_caller;

	*frame = (struct frame_state){ .machine = *machine, .known = known };
	if (!rule || !unwind_cfa(&frame->machine, rule, sp_lost, &frame->cfa))
		return REG_BIT(arch->sp);

	in_caller = rule->complete && !sp_lost ? known & arch->callee_saved : 0;
	for (u8 i = 0; i < rule->nr_saved; i++) {
		const struct saved_reg *saved = &rule->saved[i];

		in_caller &= ~REG_BIT(saved->reg);
		if (is_recovered(frame, &saved->value))
			in_caller |= REG_BIT(saved->reg);
	}
	/* Without SP, the CFA is found only from a saved frame pointer. */
	if (sp_lost && !(in_caller & REG_BIT(arch->fp)))
		return 0;
	frame->has_cfa = !(rule->flags & NO_SURE_CFA);

	/* The link register has the return address, not what it had before the call. */
	if (!(rule->flags & RULE_SIGNAL))
		in_caller &= arch->callee_saved;
	return in_caller | (rule->flags & RULE_LOSES_SP ? 0 : REG_BIT(arch->sp));
}
