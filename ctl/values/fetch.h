/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the bits of a value from the registers and stack bytes of its frame. */
#ifndef SAMPCTL_VALUES_FETCH_H
#define SAMPCTL_VALUES_FETCH_H

#include <glib.h>

#include "recording/record.h"
#include "unwind/frame_state.h"
#include "values/place.h"

#define MAX_VALUE_SIZE 64

/* A value, little-endian, and two masks that say how much of it there is. */
struct value_bits {
	u8 value[MAX_VALUE_SIZE];
	u8 known[MAX_VALUE_SIZE];
	u8 located[MAX_VALUE_SIZE]; /* It exists, if maybe not in the capture. */
};

/* What a call put in a register, in the terms of the caller's frame. */
struct passed_register {
	u64 reg;
	struct value_place *value; /* An expression, and not a location. */
};

/* What the places of one frame refer to. */
struct value_frame {
	struct frame_state *state;
	u64 bias; /* What an address of the ELF file has been moved by. */
	const struct value_place *base; /* Its DW_AT_frame_base, or NULL. */
	/* struct passed_register, of the call that the frame is in; or NULL. */
	const GArray *passed;
	/* NULL unless it is certain that this very call entered the frame. */
	const struct value_frame *caller;
};

void fetch_value(const struct value_frame *frame,
		 const struct value_place *place, struct value_bits *bits);

/* Of @count bits from @first on. It is VALUE_KNOWN only if they all are. */
enum value_state bits_state(const struct value_bits *bits, u64 first, u64 count);

/* Those bits, of which there are at most 64, and which are known. */
u64 bits_number(const struct value_bits *bits, u32 first, u32 count);

#endif
