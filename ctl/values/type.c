// SPDX-License-Identifier: GPL-2.0
/* Reads the DIEs of a type, seeing through typedefs and qualifiers. */
#include "values/type.h"

#include <dwarf.h>

#include "elf/die_links.h"
#include "elf/die_string.h"
#include "values/fetch.h"

#define MAX_NESTING 16
#define MAX_ALIASES 32
#define MAX_DIMENSIONS 4
#define MAX_MEMBERS 4096

struct type_table {
	GHashTable *by_die; /* By the address of the DIE. */
	GPtrArray *types;
	u32 nesting;
};

static const struct value_type other_type = { .kind = TYPE_OTHER };

static void type_free(void *data)
{
	struct value_type *type = data;

	g_clear_pointer(&type->members, g_array_unref);
	g_free(type);
}

struct type_table *type_table_create(void)
{
	struct type_table *table = g_new0(struct type_table, 1);

	table->by_die = g_hash_table_new(NULL, NULL);
	table->types = g_ptr_array_new_with_free_func(type_free);
	return table;
}

void type_table_destroy(struct type_table *table)
{
	g_ptr_array_unref(table->types);
	g_hash_table_unref(table->by_die);
	g_free(table);
}

static struct value_type *add_type(struct type_table *table)
{
	struct value_type *type = g_new0(struct value_type, 1);

	g_ptr_array_add(table->types, type);
	return type;
}

/* Returns false if the type has too many to be shown. */
static bool add_member(struct value_type *type, const struct type_member *member)
{
	g_array_append_vals(type->members, member, 1);
	return type->members->len <= MAX_MEMBERS;
}

static bool is_signed_encoding(Dwarf_Word encoding)
{
	return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

static enum type_kind read_base(struct value_type *type, Dwarf_Die *die)
{
	bool fits_word = type->size <= sizeof(u64);
	Dwarf_Word encoding = 0;

	die_number(die, DW_AT_encoding, &encoding);
	type->is_signed = is_signed_encoding(encoding);
	switch (encoding) {
	case DW_ATE_boolean:
		return fits_word ? TYPE_BOOLEAN : TYPE_OTHER;
	case DW_ATE_float:
		return type->size == sizeof(float) ||
				       type->size == sizeof(double) ?
			       TYPE_FLOAT :
			       TYPE_OTHER;
	case DW_ATE_UTF:
		return fits_word ? TYPE_CHARACTER : TYPE_OTHER;
	case DW_ATE_signed_char:
	case DW_ATE_unsigned_char:
		/* The other two of C's three are mostly used for small numbers. */
		if (type->size == 1 &&
		    !g_strcmp0(die_string(die, DW_AT_name), "char"))
			return TYPE_CHARACTER;
		return fits_word ? TYPE_INTEGER : TYPE_OTHER;
	case DW_ATE_signed:
	case DW_ATE_unsigned:
		return fits_word || type->size == 2 * sizeof(u64) ? TYPE_INTEGER :
								    TYPE_OTHER;
	default:
		return TYPE_OTHER;
	}
}

static enum type_kind read_enum(struct type_table *table,
				struct value_type *type, Dwarf_Die *die)
{
	Dwarf_Word encoding = 0;

	die_number(die, DW_AT_encoding, &encoding);
	type->is_signed = is_signed_encoding(encoding) ||
			  type_of(table, die)->is_signed;
	type->members = g_array_new(FALSE, FALSE, sizeof(struct type_member));
	for_each_child(die, child) {
		struct type_member member = { .name = die_string(&child,
								 DW_AT_name) };

		if (dwarf_tag(&child) == DW_TAG_enumerator && member.name &&
		    die_number(&child, DW_AT_const_value, &member.value) &&
		    !add_member(type, &member))
			break;
	}
	return type->size <= sizeof(u64) ? TYPE_ENUM : TYPE_OTHER;
}

/* Returns false for a virtual base class, whose place only the object knows. */
static bool read_member_offset(Dwarf_Die *die, u64 *offset)
{
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t count;

	*offset = 0;
	if (!dwarf_attr(die, DW_AT_data_member_location, &attr))
		return true;
	if (dwarf_getlocation(&attr, &ops, &count) || count != 1 ||
	    ops->atom != DW_OP_plus_uconst)
		return false;
	*offset = ops->number;
	return *offset <= MAX_VALUE_SIZE;
}

static struct type_member read_member(struct type_table *table, Dwarf_Die *die)
{
	struct type_member member = {
		.name = die_string(die, DW_AT_name),
		.type = type_of(table, die),
		.is_base = dwarf_tag(die) == DW_TAG_inheritance,
	};
	Dwarf_Word offset, from_top, size = member.type->size;
	Dwarf_Die base = *die;

	if (member.is_base && die_follow(&base, DW_AT_type))
		member.name = die_string(&base, DW_AT_name);
	if (!read_member_offset(die, &offset))
		member.type = &other_type;
	member.first_bit = offset * 8;
	die_number(die, DW_AT_bit_size, &member.nr_bits);
	die_number(die, DW_AT_data_bit_offset, &member.first_bit);
	/* The older way counts from the top of the word that holds the field. */
	if (die_number(die, DW_AT_bit_offset, &from_top)) {
		die_number(die, DW_AT_byte_size, &size);
		member.first_bit += size * 8 - from_top - member.nr_bits;
	}
	return member;
}

static enum type_kind read_variants(struct type_table *table,
				    struct value_type *type, Dwarf_Die *part)
{
	Dwarf_Die tag = *part;

	if (die_follow(&tag, DW_AT_discr))
		type->tag = read_member(table, &tag);
	for_each_child(part, variant) {
		struct type_member member;
		Dwarf_Die fields;

		if (dwarf_tag(&variant) != DW_TAG_variant)
			continue;
		if (dwarf_hasattr(&variant, DW_AT_discr_list) ||
		    dwarf_child(&variant, &fields))
			return TYPE_OTHER;
		member = read_member(table, &fields);
		member.has_value = dwarf_hasattr(&variant, DW_AT_discr_value);
		if ((member.has_value &&
		     !die_number(&variant, DW_AT_discr_value, &member.value)) ||
		    !add_member(type, &member))
			return TYPE_OTHER;
	}
	return TYPE_VARIANTS;
}

static enum type_kind read_struct(struct type_table *table,
				  struct value_type *type, Dwarf_Die *die)
{
	type->members = g_array_new(FALSE, FALSE, sizeof(struct type_member));
	if (die_flag(die, DW_AT_declaration))
		return TYPE_OTHER;
	for_each_child(die, child) {
		int tag = dwarf_tag(&child);
		struct type_member member;

		if (tag == DW_TAG_variant_part)
			return type->members->len ?
				       TYPE_OTHER :
				       read_variants(table, type, &child);
		/* A static member is only declared here. */
		if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
		    die_flag(&child, DW_AT_declaration))
			continue;
		member = read_member(table, &child);
		if (!add_member(type, &member))
			return TYPE_OTHER;
	}
	return TYPE_STRUCT;
}

static u64 read_length(Dwarf_Die *subrange)
{
	Dwarf_Word length = 0;

	if (die_number(subrange, DW_AT_upper_bound, &length))
		length++;
	die_number(subrange, DW_AT_count, &length);
	return length;
}

/* One of several dimensions becomes an array of arrays. */
static enum type_kind read_array(struct type_table *table,
				 struct value_type *type, Dwarf_Die *die)
{
	const struct value_type *element = type_of(table, die);
	u64 lengths[MAX_DIMENSIONS];
	u32 count = 0;

	for_each_child(die, child) {
		if (count == MAX_DIMENSIONS)
			return TYPE_OTHER;
		lengths[count++] = read_length(&child);
	}
	while (count--) {
		struct value_type *array = count ? add_type(table) : type;

		if (element->kind == TYPE_OTHER || !element->size ||
		    lengths[count] > MAX_VALUE_SIZE / element->size)
			return TYPE_OTHER;
		*array = (struct value_type){ .kind = TYPE_ARRAY,
					      .size = lengths[count] *
						      element->size,
					      .element = element };
		element = array;
	}
	return type->kind;
}

static enum type_kind read_pointer(struct value_type *type, Dwarf_Die *die,
				   enum type_kind kind)
{
	Dwarf_Die unit;
	u8 size = 0;

	dwarf_diecu(die, &unit, &size, NULL);
	type->size = type->size ?: size;
	return type->size && type->size <= sizeof(u64) ? kind : TYPE_OTHER;
}

static enum type_kind read_type(struct type_table *table,
				struct value_type *type, Dwarf_Die *die)
{
	die_number(die, DW_AT_byte_size, &type->size);
	if (type->size > MAX_VALUE_SIZE)
		return TYPE_OTHER;
	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		/* Rust's () has no size. */
		return type->size ? read_base(type, die) :
				    read_struct(table, type, die);
	case DW_TAG_enumeration_type:
		return type->size ? read_enum(table, type, die) : TYPE_OTHER;
	case DW_TAG_pointer_type:
	/* Go's functions are pointers. */
	case DW_TAG_subroutine_type:
		return read_pointer(type, die, TYPE_POINTER);
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return read_pointer(type, die, TYPE_REFERENCE);
	case DW_TAG_array_type:
		return read_array(table, type, die);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return read_struct(table, type, die);
	default:
		return TYPE_OTHER;
	}
}

static bool is_alias(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_typedef || tag == DW_TAG_const_type ||
	       tag == DW_TAG_volatile_type || tag == DW_TAG_restrict_type ||
	       tag == DW_TAG_atomic_type;
}

/* Moves from what has a type to the DIE that defines that type. */
static bool find_definition(Dwarf_Die *die)
{
	if (!die_find_owner(die, DW_AT_type))
		return false;
	for (int i = 0; i < MAX_ALIASES && die_follow(die, DW_AT_type); i++) {
		/* The definition may be in a type unit. */
		die_follow(die, DW_AT_signature);
		if (!is_alias(die))
			return true;
	}
	return false;
}

const struct value_type *type_of(struct type_table *table, const Dwarf_Die *typed)
{
	Dwarf_Die die = *typed;
	struct value_type *type;

	if (table->nesting == MAX_NESTING || !find_definition(&die))
		return &other_type;
	type = g_hash_table_lookup(table->by_die, die.addr);
	if (type)
		return type;
	type = add_type(table);
	g_hash_table_insert(table->by_die, die.addr, type);
	table->nesting++;
	type->kind = read_type(table, type, &die);
	table->nesting--;
	return type;
}
