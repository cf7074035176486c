/* SPDX-License-Identifier: GPL-2.0 */
/* A frame whose registers and stack bytes a test chooses. */
#ifndef SELFTESTS_VALUES_MADE_UP_H
#define SELFTESTS_VALUES_MADE_UP_H

#include "values/format.h"

/* An operation is written with only the operands that it has. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define MADE_UP_SP 0x7000
#define MADE_UP_CFA (MADE_UP_SP + 64)

/* Every register is known. SP is MADE_UP_SP, and the others are 0. */
struct frame_state made_up_state(const struct arch *arch, const u8 *stack,
				 size_t size);

/* To be freed. */
struct value_place *made_up_place(const Dwarf_Op *ops, u32 count);

#define PLACE(...)                                 \
	made_up_place((Dwarf_Op[]){ __VA_ARGS__ }, \
		      G_N_ELEMENTS(((Dwarf_Op[]){ __VA_ARGS__ })))

/* The text of the value, or its state in angle brackets. To be freed. */
char *evaluate(const struct value_frame *frame, const struct value_place *place,
	       const struct value_type *type);

#endif
