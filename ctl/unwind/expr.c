// SPDX-License-Identifier: GPL-2.0
/* A stack machine for DWARF expressions. */
#include "unwind/expr.h"

#include <dwarf.h>

#define MAX_DEPTH 32
#define MAX_STEPS 256 /* An expression can loop. */
#define BRANCH_SIZE 3

struct evaluation {
	const struct expr_inputs *inputs;
	bool narrow; /* Values have 32 bits. */
	u64 values[MAX_DEPTH];
	size_t depth;
	bool failed;
};

static void push(struct evaluation *e, u64 value)
{
	if (e->depth == MAX_DEPTH)
		e->failed = true;
	else
		e->values[e->depth++] = e->narrow ? (u32)value : value;
}

static u64 peek(struct evaluation *e, u64 index)
{
	if (index < e->depth)
		return e->values[e->depth - 1 - index];
	e->failed = true;
	return 0;
}

static u64 pop(struct evaluation *e)
{
	u64 value = peek(e, 0);

	if (e->depth)
		e->depth--;
	return value;
}

static void push_register(struct evaluation *e, u64 reg, u64 offset)
{
	const struct unwind_state *machine = e->inputs->machine;

	if (reg < machine->arch->nr_regs && e->inputs->known & REG_BIT(reg))
		push(e, machine->regs[reg] + offset);
	else
		e->failed = true;
}

static void push_operand(struct evaluation *e, const Dwarf_Op *op)
{
	u64 value;

	if (e->inputs->operand(e->inputs->data, op, &value))
		push(e, value);
	else
		e->failed = true;
}

static s64 as_signed(const struct evaluation *e, u64 value)
{
	return e->narrow ? (s32)value : (s64)value;
}

static void dereference(struct evaluation *e, u64 size)
{
	u64 value;

	if (size <= sizeof(value) &&
	    stack_read(e->inputs->machine, pop(e), size, &value))
		push(e, value);
	else
		e->failed = true;
}

static u64 combine(struct evaluation *e, u8 atom, u64 a, u64 b)
{
	switch (atom) {
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		e->failed |= !b;
		/* The least number over -1 would trap. */
		if (!b || as_signed(e, b) == -1)
			return -a;
		return as_signed(e, a) / as_signed(e, b);
	case DW_OP_mod:
		e->failed |= !b;
		return b ? a % b : 0;
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return as_signed(e, a) >> (b < 64 ? b : 63);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return as_signed(e, a) < as_signed(e, b);
	case DW_OP_le:
		return as_signed(e, a) <= as_signed(e, b);
	case DW_OP_gt:
		return as_signed(e, a) > as_signed(e, b);
	case DW_OP_ge:
		return as_signed(e, a) >= as_signed(e, b);
	default:
		e->failed = true;
		return 0;
	}
}

static void execute(struct evaluation *e, const Dwarf_Op *op)
{
	u64 a, b, c;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		push(e, op->atom - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_consts:
		push(e, op->number);
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		push_register(e, op->atom - DW_OP_breg0, op->number);
		break;
	case DW_OP_bregx:
		push_register(e, op->number, op->number2);
		break;
	case DW_OP_call_frame_cfa:
	case DW_OP_fbreg:
	case DW_OP_addr:
	case DW_OP_entry_value:
		push_operand(e, op);
		break;
	case DW_OP_deref:
		dereference(e, e->inputs->machine->arch->word_size);
		break;
	case DW_OP_deref_size:
		dereference(e, op->number);
		break;
	case DW_OP_dup:
		push(e, peek(e, 0));
		break;
	case DW_OP_over:
		push(e, peek(e, 1));
		break;
	case DW_OP_pick:
		push(e, peek(e, op->number));
		break;
	case DW_OP_drop:
		pop(e);
		break;
	case DW_OP_swap:
		b = pop(e);
		a = pop(e);
		push(e, b);
		push(e, a);
		break;
	case DW_OP_rot:
		c = pop(e);
		b = pop(e);
		a = pop(e);
		push(e, c);
		push(e, a);
		push(e, b);
		break;
	case DW_OP_abs:
		a = pop(e);
		push(e, as_signed(e, a) < 0 ? -a : a);
		break;
	case DW_OP_neg:
		push(e, -pop(e));
		break;
	case DW_OP_not:
		push(e, ~pop(e));
		break;
	case DW_OP_plus_uconst:
		push(e, pop(e) + op->number);
		break;
	case DW_OP_nop:
	case DW_OP_stack_value:
		break;
	default:
		b = pop(e);
		a = pop(e);
		push(e, combine(e, op->atom, a, b));
	}
}

/* A branch's distance is in bytes, from the end of the branch itself. */
static size_t branch_target(const Dwarf_Op *ops, size_t count,
			    const Dwarf_Op *branch)
{
	u64 offset = branch->offset + BRANCH_SIZE + (int16_t)branch->number;
	size_t i = 0;

	while (i < count && ops[i].offset != offset)
		i++;
	return i;
}

bool expr_run(const Dwarf_Op *ops, size_t count,
	      const struct expr_inputs *inputs, u64 *result)
{
	struct evaluation e = { .inputs = inputs,
				.narrow = inputs->machine->arch->word_size == 4 };
	size_t next = 0;

	for (int steps = 0; next < count; steps++) {
		const Dwarf_Op *op = &ops[next++];

		if (e.failed || steps == MAX_STEPS)
			return false;
		if (op->atom != DW_OP_skip && op->atom != DW_OP_bra)
			execute(&e, op);
		else if (op->atom == DW_OP_skip || pop(&e))
			next = branch_target(ops, count, op);
	}
	*result = pop(&e);
	return !e.failed;
}

static bool only_cfa(void *cfa, const Dwarf_Op *op, u64 *value)
{
	*value = *(const u64 *)cfa;
	return op->atom == DW_OP_call_frame_cfa;
}

bool expr_evaluate(const Dwarf_Op *ops, size_t count,
		   struct unwind_state *state, u64 cfa, u64 *result)
{
	const struct expr_inputs inputs = { state, UINT64_MAX, only_cfa, &cfa };

	return expr_run(ops, count, &inputs, result);
}
