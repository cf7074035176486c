// SPDX-License-Identifier: GPL-2.0
/*
 * Evaluates arbitrary operations in two frames that have them as their frame base
 * and entry values too. What is known must not depend on a register that is not.
 */
#include <dwarf.h>

#include "values/made_up.h"

struct input_op {
	u8 atom;
	int8_t number;
	u8 shift; /* Of the number, to the left. */
	int8_t number2;
};

struct input {
	u8 arch;
	u8 nr_base_ops;
	u8 nr_passed_ops;
	u8 passed_register;
	u32 unknown; /* Registers. */
	struct input_op ops[];
};

static struct value_place *take_place(const struct input_op **next, u32 count,
				      const u8 *data, size_t size)
{
	Dwarf_Op ops[MAX_PLACE_OPS];

	for (u32 i = 0; i < count; i++, (*next)++) {
		ops[i] = (Dwarf_Op){ (*next)->atom,
				     (u64)(*next)->number << (*next)->shift % 64,
				     (*next)->number2, 3 * i };
		/* libdw has checked that such bytes are there. */
		if (ops[i].atom == DW_OP_implicit_value) {
			ops[i].number = MIN(ops[i].number, size);
			ops[i].number2 = (uintptr_t)data + size - ops[i].number;
		}
	}
	return made_up_place(ops, count);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const struct arch *arches[] = { &arch_x86_64, &arch_i386, &arch_arm64 };
	const struct value_type number = { TYPE_INTEGER, true, 4 };
	const struct value_type type = { TYPE_ARRAY, .size = 24,
					 .element = &number };
	const struct input *input = (const struct input *)data;
	g_autoptr(GArray) passed =
		g_array_new(FALSE, FALSE, sizeof(struct passed_register));
	g_autofree struct value_place *base = NULL, *value = NULL, *place = NULL;
	g_autofree char *text = NULL, *again = NULL;
	const struct input_op *next;
	struct frame_state state;
	struct value_frame frame;
	u32 count;

	if (size < sizeof(*input))
		return 0;
	count = MIN((size - sizeof(*input)) / sizeof(*next), MAX_PLACE_OPS);
	next = input->ops;
	base = take_place(&next, MIN(count, input->nr_base_ops % 4), data, size);
	count -= base->count;
	value = take_place(&next, MIN(count, input->nr_passed_ops % 4), data,
			   size);
	place = take_place(&next, count - value->count, data, size);
	g_array_append_vals(passed,
			    &(struct passed_register){ input->passed_register,
						       value },
			    1);

	state = made_up_state(arches[input->arch % G_N_ELEMENTS(arches)], data,
			      size);
	state.known &= ~(u64)input->unknown;
	frame = (struct value_frame){ &state, 0x1000, base, passed, &frame };
	text = evaluate(&frame, place, &type);
	for (u32 reg = 0; reg < 32; reg++)
		state.machine.regs[reg] += input->unknown >> reg & 1;
	again = evaluate(&frame, place, &type);
	g_assert_cmpstr(text, ==, again);
	return 0;
}
