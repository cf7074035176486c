/* SPDX-License-Identifier: GPL-2.0 */
/* Where DWARF says that a value is, while the code is at one address. */
#ifndef SAMPCTL_VALUES_PLACE_H
#define SAMPCTL_VALUES_PLACE_H

#include <elfutils/libdw.h>

#include "util/types.h"

/* No compiler needs more for a value that is small enough to be shown. */
#define MAX_PLACE_OPS 256

/*
 * A location description that needs nothing more from libdw. It is freed with
 * g_free(). The operations are those of DWARF 5, except for these:
 *
 * DW_OP_addr		stands for DW_OP_addrx too.
 * DW_OP_entry_value	has a register as its number.
 * DW_OP_implicit_value	has the address of its bytes as its number2.
 */
struct value_place {
	u32 count; /* 0: the value is nowhere. */
	bool listed; /* It is from a location list, and so is exact to the address. */
	Dwarf_Op ops[];
};

/* @attr, which may be NULL, has a location or a list of them. */
struct value_place *place_read(Dwarf_Attribute *attr, u64 addr);

/* @attr is a DW_AT_const_value. */
struct value_place *place_of_constant(Dwarf_Attribute *attr);

/* Whether @op is DW_OP_reg0 or the like. */
bool op_is_register(const Dwarf_Op *op, u64 *reg);

/* Whether the whole of @place is one register. */
static inline bool place_is_register(const struct value_place *place, u64 *reg)
{
	return place->count == 1 && op_is_register(place->ops, reg);
}

bool place_has_op(const struct value_place *place, u8 atom);

#endif
