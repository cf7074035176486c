// SPDX-License-Identifier: GPL-2.0
/* Has libdw decode a location, and looks up what its operations refer to. */
#include "values/place.h"

#include <dwarf.h>
#include <glib.h>

/* An operation that no evaluation gets past. */
#define OP_UNSUPPORTED DW_OP_hi_user

static struct value_place *place_create(u32 count)
{
	struct value_place *place =
		g_malloc0(sizeof(*place) + count * sizeof(Dwarf_Op));

	place->count = count;
	return place;
}

bool op_is_register(const Dwarf_Op *op, u64 *reg)
{
	*reg = op->atom == DW_OP_regx ? op->number : (u64)op->atom - DW_OP_reg0;
	return op->atom == DW_OP_regx ||
	       (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31);
}

bool place_has_op(const struct value_place *place, u8 atom)
{
	for (u32 i = 0; i < place->count; i++) {
		if (place->ops[i].atom == atom)
			return true;
	}
	return false;
}

static bool is_typed_register(const Dwarf_Op *op)
{
	return op->atom == DW_OP_regval_type || op->atom == DW_OP_GNU_regval_type;
}

static bool read_entry_register(Dwarf_Attribute *attr, const Dwarf_Op *op,
				bool is_result, u64 *reg)
{
	Dwarf_Attribute inner;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation_attr(attr, op, &inner) ||
	    dwarf_getlocation(&inner, &ops, &count) || count != 1)
		return false;
	if (op_is_register(ops, reg))
		return true;
	*reg = ops->number;
	return is_result && is_typed_register(ops);
}

static bool read_typed_constant(Dwarf_Attribute *attr, const Dwarf_Op *op,
				u64 *value)
{
	Dwarf_Attribute constant;
	Dwarf_Block block;

	if (dwarf_getlocation_attr(attr, op, &constant) ||
	    dwarf_formblock(&constant, &block) || block.length > sizeof(*value))
		return false;
	*value = 0;
	memcpy(value, block.data, block.length);
	return true;
}

/*
 * The stack machine has no types. So a typed value, such as a float, is taken only
 * if it @is_result: nothing is computed from it, and its bits are all that counts.
 */
static bool translate(Dwarf_Attribute *attr, const Dwarf_Op *op, bool is_result,
		      Dwarf_Op *out)
{
	Dwarf_Attribute indexed;
	Dwarf_Block block;

	switch (op->atom) {
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		out->atom = DW_OP_addr;
		return !dwarf_getlocation_attr(attr, op, &indexed) &&
		       !dwarf_formaddr(&indexed, &out->number);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		out->atom = DW_OP_entry_value;
		return read_entry_register(attr, op, is_result, &out->number);
	case DW_OP_implicit_value:
		if (dwarf_getlocation_implicit_value(attr, op, &block))
			return false;
		out->number2 = (uintptr_t)block.data;
		return true;
	case DW_OP_const_type:
	case DW_OP_GNU_const_type:
		out->atom = DW_OP_constu;
		return is_result && read_typed_constant(attr, op, &out->number);
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
		out->atom = DW_OP_deref_size;
		return is_result;
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		out->atom = DW_OP_bregx;
		out->number2 = 0;
		return is_result;
	case DW_OP_GNU_implicit_pointer:
		out->atom = DW_OP_implicit_pointer;
		return true;
	default:
		return true;
	}
}

static struct value_place *unsupported(void)
{
	struct value_place *place = place_create(1);

	place->ops[0].atom = OP_UNSUPPORTED;
	return place;
}

/*
 * Go writes a location as a block, which libdw refuses from DWARF 4 on. A short one
 * has the same bytes as the proper form.
 */
static void accept_block(Dwarf_Attribute *attr)
{
	Dwarf_Block block;

	if (attr->form == DW_FORM_block1 && !dwarf_formblock(attr, &block) &&
	    block.length < 0x80)
		attr->form = DW_FORM_exprloc;
}

struct value_place *place_read(Dwarf_Attribute *attr, u64 addr)
{
	struct value_place *place;
	Dwarf_Block block;
	Dwarf_Op *ops;
	size_t count;
	int found;

	if (!attr)
		return place_create(0);
	accept_block(attr);
	found = dwarf_getlocation_addr(attr, addr, &ops, &count, 1);
	if (!found)
		return place_create(0);
	if (found < 0 || count > MAX_PLACE_OPS)
		return unsupported();

	place = place_create(count);
	place->listed = dwarf_formblock(attr, &block);
	for (size_t i = 0; i < count; i++) {
		bool is_result = i + 1 == count ||
				 ops[i + 1].atom == DW_OP_stack_value;

		place->ops[i] = ops[i];
		if (!translate(attr, &ops[i], is_result, &place->ops[i]))
			place->ops[i].atom = OP_UNSUPPORTED;
	}
	return place;
}

struct value_place *place_of_constant(Dwarf_Attribute *attr)
{
	struct value_place *place;
	Dwarf_Block block;
	Dwarf_Word number;

	if (!dwarf_formblock(attr, &block)) {
		place = place_create(1);
		place->ops[0] = (Dwarf_Op){ DW_OP_implicit_value,
					    .number = block.length,
					    .number2 = (uintptr_t)block.data };
		return place;
	}
	/* Compilers give a negative number a signed form, which this extends. */
	if (dwarf_formudata(attr, &number))
		return unsupported();
	place = place_create(2);
	place->ops[0] = (Dwarf_Op){ DW_OP_constu, .number = number };
	place->ops[1].atom = DW_OP_stack_value;
	return place;
}
