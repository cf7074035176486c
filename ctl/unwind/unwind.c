// SPDX-License-Identifier: GPL-2.0
/* Applies one rule after another, and says why the walk ended. */
#include "unwind/unwind.h"

#include "unwind/expr.h"

/* A signal frame may lower the stack pointer, so a walk through them can loop. */
#define MAX_SIGNAL_FRAMES 64
#define MAX_FRAME_SIZE (1 << 20)
#define MAX_WORDS_TO_ENTRY 32
#define MAX_LINK_FRAME 128
#define MAX_GOROUTINE_STACK (1 << 30)

static inline bool locate(struct unwind_state *state, const struct value *value,
			  u64 cfa, u64 *result)
{
	if (value->ops)
		return expr_evaluate(value->ops, value->nr_ops, state, cfa,
				     result);
	*result = value->base == REG_CFA ? cfa : state->regs[value->base];
	*result += value->offset;
	return true;
}

static bool recover(struct unwind_state *state, const struct saved_reg *saved,
		    u64 cfa, u64 *result)
{
	if (!locate(state, &saved->value, cfa, result))
		return false;
	if (!saved->value.in_memory)
		return true;
	if (*result >= state->stack_start)
		return stack_read_word(state, *result, result);

	/*
	 * The slot is below the stack pointer: an epilogue has already popped
	 * the register, which compilers leave out of the CFI.
	 */
	*result = state->regs[saved->reg];
	return saved->reg != state->arch->pc;
}

/* For when SP is unknown: the frame pointer points at its own saved slot. */
static bool cfa_from_frame_record(const struct unwind_state *state,
				  const struct rule *rule, u64 *cfa)
{
	for (u8 i = 0; i < rule->nr_saved; i++) {
		const struct saved_reg *saved = &rule->saved[i];

		if (saved->reg == state->arch->fp && !saved->value.ops) {
			*cfa = state->regs[saved->reg] - saved->value.offset;
			return true;
		}
	}
	return false;
}

static bool restore(struct unwind_state *state, const struct rule *rule, u64 cfa)
{
	u64 values[MAX_REGS];

	for (u8 i = 0; i < rule->nr_saved; i++) {
		if (!recover(state, &rule->saved[i], cfa, &values[i]))
			return false;
	}
	state->regs[state->arch->sp] = cfa;
	for (u8 i = 0; i < rule->nr_saved; i++)
		state->regs[rule->saved[i].reg] = values[i];
	return true;
}

bool unwind_cfa(struct unwind_state *state, const struct rule *rule,
		bool sp_lost, u64 *cfa)
{
	return (sp_lost && cfa_from_frame_record(state, rule, cfa)) ||
	       locate(state, &rule->cfa, 0, cfa);
}

static bool step(struct unwind_state *state, const struct rule *rule, bool sp_lost)
{
	const struct arch *arch = state->arch;
	u64 cfa;

	if (!unwind_cfa(state, rule, sp_lost, &cfa) || !restore(state, rule, cfa))
		return false;
	state->regs[arch->pc] = state->regs[rule->ra] & arch->code_mask;
	return true;
}

/*
 * Go runs some runtime calls of a goroutine on the thread's own stack, just
 * below the frames that began the thread. If the goroutine's stack was not copied,
 * skip it: search the copy for a return address in the thread's entry function.
 */
static bool step_to_entry(struct unwind_state *state, const struct rule *rule)
{
	const struct arch *arch = state->arch;
	u64 entry = state->regs[arch->pc] + rule->entry_distance;
	u64 slot = state->regs[arch->sp], word;

	for (int i = 0; rule->entry_size && i < MAX_WORDS_TO_ENTRY; i++) {
		if (!stack_read_word(state, slot, &word))
			break;
		slot += arch->word_size;
		if (word - entry - 1 < rule->entry_size) {
			state->regs[arch->sp] = slot;
			state->regs[arch->pc] = word;
			return true;
		}
	}
	return false;
}

/*
 * A bad frame pointer or a switch of stacks also leads past the end of the
 * copy. Do not report those as capped, since no --stack-size would help.
 */
static enum stack_quality why_stopped(const struct unwind_state *state,
				      const struct rule *rule)
{
	u64 sp = state->regs[state->arch->sp];

	if (!state->overran || rule->flags & (RULE_SWITCHES | RULE_DEAD_END) ||
	    sp - state->stack_start > state->stack_size + MAX_FRAME_SIZE)
		return STACK_TRUNCATED;
	if (rule->flags & RULE_INFERRED &&
	    state->regs[rule->cfa.base] - sp > MAX_FRAME_SIZE)
		return STACK_TRUNCATED;
	return STACK_CAPPED;
}

static bool made_progress(const struct unwind_state *state, u64 old_sp,
			  enum pc_kind kind)
{
	u64 sp = state->regs[state->arch->sp];

	/* A function that has made no call yet may have used no stack. */
	if (sp == old_sp)
		return kind == PC_FIRST || kind == PC_INTERRUPTED;
	return sp > old_sp && old_sp - state->stack_start <= state->stack_size;
}

static bool is_outermost(const struct unwind_state *state, const struct rule *rule)
{
	return rule->flags & RULE_OUTERMOST ||
	       (rule->flags & RULE_CLONES && !state->regs[REG_RESULT]);
}

static void enter_second_stack(struct unwind_state *state)
{
	state->stack += state->stack_size;
	state->stack_start = state->interrupted_sp;
	state->stack_size = state->interrupted_size;
	state->interrupted_size = 0;
}

static void leave_alternate_stack(struct unwind_state *state)
{
	if (state->interrupted_size &&
	    state->regs[state->arch->sp] == state->interrupted_sp)
		enter_second_stack(state);
}

/* Moves SP back to where it was before Go went to the thread's own stack. */
static bool return_to_goroutine(struct unwind_state *state,
				const struct rule *rule)
{
	u64 *sp = &state->regs[state->arch->sp];
	u64 link = state->interrupted_size;

	if (rule->link_slot != NO_LINK_SLOT) {
		if (!stack_read_word(state, *sp + rule->link_slot, &link))
			return false;
		if (link - *sp <= MAX_LINK_FRAME) {
			*sp = link;
			return true;
		}
	}
	/* The copy may have been cut short. */
	if (!state->interrupted_size || link < state->interrupted_size ||
	    link > MAX_GOROUTINE_STACK)
		return false;
	*sp = state->interrupted_sp;
	enter_second_stack(state);
	return true;
}

/*
 * A fast loop for nearly every frame, with one check of the bounds. The frame of
 * @rule has been visited, and so has that of the rule which is returned.
 */
static const struct rule *pass_plain_frames(struct unwind_state *state,
					    const struct rule *rule,
					    enum pc_kind *kind,
					    unwind_visit visit, void *data)
{
	const u64 start = state->stack_start, end = start + state->stack_size;
	const u64 code_mask = state->arch->code_mask;
	u64 *const regs = state->regs, *const sp = regs + state->arch->sp;
	u64 *const pc = regs + state->arch->pc;
	const u8 *const stack = state->stack;

	if (state->arch->word_size != sizeof(u64) || *sp < start)
		return rule;
	while (rule && !rule->flags && !rule->irregular && !rule->cfa.ops) {
		u64 cfa = regs[rule->cfa.base] + rule->cfa.offset;
		const struct saved_reg *saved = rule->saved;
		const u8 *top;

		if (cfa <= *sp || cfa > end || cfa - start < rule->depth)
			break;
		top = stack + (cfa - start);
		*sp = cfa;
		for (u8 left = rule->nr_saved; left; left--, saved++)
			memcpy(&regs[saved->reg], top + saved->value.offset,
			       sizeof(u64));
		*pc = regs[rule->ra] & code_mask;
		*kind = PC_RETURN;
		rule = visit(data, *pc, PC_RETURN);
	}
	return rule;
}

enum stack_quality unwind(struct unwind_state *state, unwind_visit visit,
			  void *data)
{
	enum pc_kind kind = PC_FIRST;
	bool sp_lost = false;
	int signals = 0;

	for (;;) {
		const struct rule *rule =
			visit(data, state->regs[state->arch->pc], kind);
		bool dead_end;
		u64 sp;

		/* A thread that has yet to run needs none of its stack. */
		if (!state->stack_size && !(rule && is_outermost(state, rule)))
			return STACK_UNREADABLE;
		if (!sp_lost)
			rule = pass_plain_frames(state, rule, &kind, visit, data);
		if (!rule)
			return STACK_TRUNCATED;
		if (is_outermost(state, rule))
			return STACK_WHOLE;
		dead_end = rule->flags & RULE_DEAD_END ||
			   (rule->flags & RULE_ON_GOROUTINE &&
			    !return_to_goroutine(state, rule));
		sp = state->regs[state->arch->sp];
		if ((dead_end || !step(state, rule, sp_lost)) &&
		    !step_to_entry(state, rule))
			return why_stopped(state, rule);
		sp_lost = rule->flags & RULE_LOSES_SP;

		if (rule->flags & RULE_SIGNAL) {
			if (++signals > MAX_SIGNAL_FRAMES)
				return STACK_TRUNCATED;
			leave_alternate_stack(state);
			kind = PC_INTERRUPTED;
		} else if (made_progress(state, sp, kind)) {
			kind = rule->flags & RULE_INFERRED ? PC_INFERRED :
							     PC_RETURN;
		} else {
			return STACK_TRUNCATED;
		}
	}
}
