// SPDX-License-Identifier: GPL-2.0
/* Splits a place into its pieces, and copies each that the capture has. */
#include "values/fetch.h"

#include <dwarf.h>

#include "unwind/expr.h"

#define VALUE_BITS (MAX_VALUE_SIZE * UINT64_C(8))
/* An entry value can be the caller's entry value, and so on up the stack. */
#define MAX_ENTRY_VALUES 16

/* The evaluation of one piece. */
struct fetching {
	const struct value_frame *frame;
	u32 entry_values; /* How many it has looked up. */
	bool gone; /* It needs an entry value that cannot be found. */
	bool in_base;
};

/* The bits [first, first + count) of a value, from @skip bits into its place. */
struct value_piece {
	const Dwarf_Op *ops;
	u32 nr_ops;
	u64 first;
	u64 count;
	u64 skip;
};

static bool bit_at(const u8 *bytes, u64 bit)
{
	return bytes[bit / 8] >> bit % 8 & 1;
}

static bool in_whole_bytes(u64 first, u64 count)
{
	return !(first % 8) && !(count % 8);
}

static void set_bits(u8 *bytes, u64 first, u64 count)
{
	if (in_whole_bytes(first, count)) {
		memset(bytes + first / 8, 0xff, count / 8);
		return;
	}
	for (u64 bit = first; bit < first + count; bit++)
		bytes[bit / 8] |= 1 << bit % 8;
}

static bool all_set(const u8 *bytes, u64 first, u64 count)
{
	u64 step = in_whole_bytes(first, count) ? 8 : 1;

	for (u64 bit = first; bit < first + count; bit += step) {
		if (step == 8 ? bytes[bit / 8] != 0xff : !bit_at(bytes, bit))
			return false;
	}
	return true;
}

enum value_state bits_state(const struct value_bits *bits, u64 first, u64 count)
{
	if (first > VALUE_BITS || count > VALUE_BITS - first)
		return VALUE_NOT_SHOWN;
	if (all_set(bits->known, first, count))
		return VALUE_KNOWN;
	return all_set(bits->located, first, count) ? VALUE_UNAVAILABLE :
						      VALUE_OPTIMIZED_OUT;
}

u64 bits_number(const struct value_bits *bits, u32 first, u32 count)
{
	u64 number = 0;

	if (in_whole_bytes(first, count)) {
		memcpy(&number, bits->value + first / 8, count / 8);
		return number;
	}
	for (u32 i = 0; i < count; i++)
		number |= (u64)bit_at(bits->value, first + i) << i;
	return number;
}

/* Takes as much of @piece as the @size bytes of its place have. */
static void copy_piece(struct value_bits *bits, const struct value_piece *piece,
		       const void *bytes, u64 size)
{
	u64 count = MIN(piece->count, size * 8 - MIN(piece->skip, size * 8));

	set_bits(bits->known, piece->first, count);
	if (in_whole_bytes(piece->first, count) && !piece->skip) {
		memcpy(bits->value + piece->first / 8, bytes, count / 8);
		return;
	}
	for (u64 i = 0; i < count; i++) {
		if (bit_at(bytes, piece->skip + i))
			set_bits(bits->value, piece->first + i, 1);
	}
}

static bool read_register(const struct frame_state *state, u64 reg, u64 *value)
{
	if (reg >= state->machine.arch->nr_regs || !(state->known & REG_BIT(reg)))
		return false;
	*value = state->machine.regs[reg];
	return true;
}

static bool operand(void *data, const Dwarf_Op *op, u64 *value);

static bool compute(struct fetching *f, const Dwarf_Op *ops, u32 count,
		    u64 *result)
{
	struct frame_state *state = f->frame->state;
	const struct expr_inputs inputs = { &state->machine, state->known,
					    operand, f };

	return expr_run(ops, count, &inputs, result);
}

static bool frame_base(struct fetching *f, u64 *base)
{
	const struct value_place *place = f->frame->base;
	bool found;
	u64 reg;

	if (!place || f->in_base)
		return false;
	if (place_is_register(place, &reg))
		return read_register(f->frame->state, reg, base);
	f->in_base = true;
	found = compute(f, place->ops, place->count, base);
	f->in_base = false;
	return found;
}

static const struct value_place *find_passed(const struct value_frame *caller,
					     u64 reg)
{
	for (u32 i = 0; caller && caller->passed && i < caller->passed->len; i++) {
		const struct passed_register *passed =
			&g_array_index(caller->passed, struct passed_register, i);

		if (passed->reg == reg)
			return passed->value;
	}
	return NULL;
}

static bool entry_value(struct fetching *f, u64 reg, u64 *value)
{
	const struct value_frame *callee = f->frame;
	const struct value_place *passed = find_passed(callee->caller, reg);
	bool found;

	if (!passed || f->entry_values++ >= MAX_ENTRY_VALUES) {
		f->gone = true;
		return false;
	}
	f->frame = callee->caller;
	found = compute(f, passed->ops, passed->count, value);
	f->frame = callee;
	return found;
}

static bool operand(void *data, const Dwarf_Op *op, u64 *value)
{
	struct fetching *f = data;

	switch (op->atom) {
	case DW_OP_addr:
		*value = op->number + f->frame->bias;
		return true;
	case DW_OP_fbreg:
		if (!frame_base(f, value))
			return false;
		*value += op->number;
		return true;
	case DW_OP_entry_value:
		return entry_value(f, op->number, value);
	default:
		*value = f->frame->state->cfa;
		return f->frame->state->has_cfa;
	}
}

static void copy_from_stack(struct value_bits *bits,
			    const struct value_piece *piece,
			    const struct unwind_state *machine, u64 addr)
{
	u64 offset = addr - machine->stack_start;

	if (offset < machine->stack_size)
		copy_piece(bits, piece, machine->stack + offset,
			   machine->stack_size - offset);
}

/* A constant has all its 64 bits, even where the stack machine has 32. */
static bool is_constant(const struct value_piece *piece)
{
	return piece->nr_ops == 2 && piece->ops[0].atom >= DW_OP_const1u &&
	       piece->ops[0].atom <= DW_OP_consts &&
	       piece->ops[1].atom == DW_OP_stack_value;
}

static void fetch_piece(const struct value_frame *frame,
			const struct value_piece *piece, struct value_bits *bits)
{
	const struct unwind_state *machine = &frame->state->machine;
	struct fetching f = { .frame = frame };
	const Dwarf_Op *op = piece->ops;
	u64 reg, word;

	if (!piece->nr_ops || op->atom == DW_OP_implicit_pointer)
		return;
	if (piece->nr_ops == 1 && op->atom == DW_OP_implicit_value) {
		copy_piece(bits, piece, (const void *)(uintptr_t)op->number2,
			   op->number);
	} else if (piece->nr_ops == 1 && op_is_register(op, &reg)) {
		if (read_register(frame->state, reg, &word))
			copy_piece(bits, piece, &word, machine->arch->word_size);
	} else if (is_constant(piece)) {
		copy_piece(bits, piece, &op->number, sizeof(op->number));
	} else if (compute(&f, op, piece->nr_ops, &word)) {
		if (op[piece->nr_ops - 1].atom == DW_OP_stack_value)
			copy_piece(bits, piece, &word, machine->arch->word_size);
		else
			copy_from_stack(bits, piece, machine, word);
	}
	if (!f.gone)
		set_bits(bits->located, piece->first, piece->count);
}

void fetch_value(const struct value_frame *frame,
		 const struct value_place *place, struct value_bits *bits)
{
	struct value_piece piece = { .ops = place->ops };

	*bits = (struct value_bits){};
	for (const Dwarf_Op *op = place->ops; op < place->ops + place->count;
	     op++) {
		bool in_bytes = op->atom == DW_OP_piece;

		if (!in_bytes && op->atom != DW_OP_bit_piece)
			continue;
		piece.nr_ops = op - piece.ops;
		piece.count =
			MIN(MIN(op->number, VALUE_BITS) * (in_bytes ? 8 : 1),
			    VALUE_BITS - piece.first);
		piece.skip = in_bytes ? 0 : op->number2;
		fetch_piece(frame, &piece, bits);
		piece.first += piece.count;
		piece.ops = op + 1;
	}
	/* Without pieces, the place is that of the whole value. */
	if (piece.ops == place->ops) {
		piece.nr_ops = place->count;
		piece.count = VALUE_BITS;
		fetch_piece(frame, &piece, bits);
	}
}
