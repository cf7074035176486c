// SPDX-License-Identifier: GPL-2.0
/* Applies each kind of instruction to the tracked rsp and rbp. */
#include "unwind/stack_state.h"

static const struct stack_value unknown;
static const struct stack_value first_fp = { BASE_FP, 0 };

bool stack_value_equal(struct stack_value a, struct stack_value b)
{
	return a.base && a.base == b.base && a.offset == b.offset;
}

static struct stack_value plus(struct stack_value sum, s64 offset)
{
	sum.offset += offset;
	return sum;
}

static ZydisRegister register_of(const ZydisDecodedOperand *operand)
{
	return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ?
		       operand->reg.value :
		       ZYDIS_REGISTER_NONE;
}

static struct stack_value get(const struct stack_state *state, ZydisRegister reg)
{
	if (reg == ZYDIS_REGISTER_RSP)
		return state->sp;
	return reg == ZYDIS_REGISTER_RBP ? state->fp : unknown;
}

static void set(struct stack_state *state, ZydisRegister reg,
		struct stack_value value)
{
	ZydisRegister whole =
		ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);

	if (reg != whole)
		value = unknown;
	if (whole == ZYDIS_REGISTER_RSP) {
		state->sp = value;
	} else if (whole == ZYDIS_REGISTER_RBP) {
		state->fp = value;
		state->fp_popped_from = unknown;
	}
}

static struct stack_value address_of(const struct stack_state *state,
				     const ZydisDecodedOperand *operand)
{
	if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.index)
		return unknown;
	return plus(get(state, operand->mem.base), (s32)operand->mem.disp.value);
}

static void push(struct stack_state *state, ZydisRegister reg)
{
	state->sp = plus(state->sp, -8);
	if (reg == ZYDIS_REGISTER_RBP && stack_value_equal(state->fp, first_fp))
		state->fp_pushed_at = state->sp;
}

static void pop(struct stack_state *state, ZydisRegister reg)
{
	struct stack_value slot = state->sp;

	state->sp = plus(slot, 8);
	set(state, reg, unknown);
	if (reg != ZYDIS_REGISTER_RBP)
		return;
	if (stack_value_equal(slot, state->fp_pushed_at)) {
		state->fp = first_fp;
		state->fp_pushed_at = unknown;
	} else {
		state->fp_popped_from = slot;
	}
}

static void add(struct stack_state *state, const struct instruction *insn,
		s64 sign)
{
	const ZydisDecodedOperand *amount = &insn->operands[1];
	ZydisRegister reg = register_of(&insn->operands[0]);

	set(state, reg,
	    amount->type == ZYDIS_OPERAND_TYPE_IMMEDIATE ?
		    plus(get(state, reg), sign * (s32)amount->imm.value.s) :
		    unknown);
}

static void clobber(struct stack_state *state, const struct instruction *insn)
{
	for (u8 i = 0; i < insn->info.operand_count; i++) {
		if (insn->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
			set(state, register_of(&insn->operands[i]), unknown);
	}
}

void stack_state_apply(struct stack_state *state, const struct instruction *insn)
{
	ZydisRegister first = register_of(&insn->operands[0]);
	const ZydisDecodedOperand *second = &insn->operands[1];

	switch (insn->info.mnemonic) {
	case ZYDIS_MNEMONIC_CALL:
		break;
	case ZYDIS_MNEMONIC_PUSH:
	case ZYDIS_MNEMONIC_PUSHFQ:
		push(state, first);
		break;
	case ZYDIS_MNEMONIC_POP:
		pop(state, first);
		break;
	case ZYDIS_MNEMONIC_POPFQ:
		pop(state, ZYDIS_REGISTER_NONE);
		break;
	case ZYDIS_MNEMONIC_LEAVE:
		state->sp = state->fp;
		pop(state, ZYDIS_REGISTER_RBP);
		break;
	case ZYDIS_MNEMONIC_ADD:
		add(state, insn, 1);
		break;
	case ZYDIS_MNEMONIC_SUB:
		add(state, insn, -1);
		break;
	case ZYDIS_MNEMONIC_MOV:
		set(state, first, get(state, register_of(second)));
		break;
	case ZYDIS_MNEMONIC_LEA:
		set(state, first, address_of(state, second));
		break;
	default:
		clobber(state, insn);
	}
}
