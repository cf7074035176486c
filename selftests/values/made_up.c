// SPDX-License-Identifier: GPL-2.0
/* Makes frames and places by hand, and evaluates them as a session would. */
#include "values/made_up.h"

#include "recording/value_names.h"

struct frame_state made_up_state(const struct arch *arch, const u8 *stack,
				 size_t size)
{
	struct frame_state state = {
		.machine = { arch, .stack = stack, .stack_start = MADE_UP_SP,
			     .stack_size = size },
		.known = known_at_capture(arch, false),
		.cfa = MADE_UP_CFA,
		.has_cfa = true,
	};

	state.machine.regs[arch->sp] = MADE_UP_SP;
	return state;
}

struct value_place *made_up_place(const Dwarf_Op *ops, u32 count)
{
	struct value_place *place =
		g_malloc0(sizeof(*place) + count * sizeof(*ops));

	for (; place->count < count; place->count++)
		place->ops[place->count] = ops[place->count];
	return place;
}

static char *no_name(void *data G_GNUC_UNUSED, u64 addr G_GNUC_UNUSED)
{
	return NULL;
}

char *evaluate(const struct value_frame *frame, const struct value_place *place,
	       const struct value_type *type)
{
	GString *text = g_string_new(NULL);
	enum value_state state;
	struct value_bits bits;

	fetch_value(frame, place, &bits);
	state = format_value(text, type, &bits,
			     &(struct pointer_namer){ no_name });
	if (state != VALUE_KNOWN)
		g_string_printf(text, "<%s>", value_state_names[state]);
	g_assert_true(text->len <= MAX_VALUE_TEXT);
	return g_string_free(text, FALSE);
}
