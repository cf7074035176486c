// SPDX-License-Identifier: GPL-2.0
/* A stack machine for DWARF expressions. */
#include "unwind/expr.h"

#include <dwarf.h>

#define MAX_DEPTH 32
#define MAX_STEPS 256 /* An expression can loop. */
#define BRANCH_SIZE 3

struct evaluation {
	struct unwind_state *machine;
	u64 cfa;
	u64 values[MAX_DEPTH];
	size_t depth;
	bool failed;
};

static void push(struct evaluation *e, u64 value)
{
	if (e->depth == MAX_DEPTH)
		e->failed = true;
	else
		e->values[e->depth++] = value;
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
	if (reg < e->machine->arch->nr_regs)
		push(e, e->machine->regs[reg] + offset);
	else
		e->failed = true;
}

static void dereference(struct evaluation *e, u64 size)
{
	u64 value;

	if (size <= sizeof(value) && stack_read(e->machine, pop(e), size, &value))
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
		return (s64)a >> (b < 64 ? b : 63);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return (s64)a < (s64)b;
	case DW_OP_le:
		return (s64)a <= (s64)b;
	case DW_OP_gt:
		return (s64)a > (s64)b;
	case DW_OP_ge:
		return (s64)a >= (s64)b;
	default:
		e->failed = true;
		return 0;
	}
}

static void execute(struct evaluation *e, const Dwarf_Op *op)
{
	u64 a, b;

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
		push(e, e->cfa);
		break;
	case DW_OP_deref:
		dereference(e, e->machine->arch->word_size);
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

bool expr_evaluate(const Dwarf_Op *ops, size_t count,
		   struct unwind_state *state, u64 cfa, u64 *result)
{
	struct evaluation e = { .machine = state, .cfa = cfa };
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
	if (state->arch->word_size == 4)
		*result = (u32)*result;
	return !e.failed;
}
