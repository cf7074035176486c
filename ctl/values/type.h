/* SPDX-License-Identifier: GPL-2.0 */
/* As much of a DWARF type as it takes to print a value of it. */
#ifndef SAMPCTL_VALUES_TYPE_H
#define SAMPCTL_VALUES_TYPE_H

#include <elfutils/libdw.h>
#include <glib.h>

#include "util/types.h"

enum type_kind {
	TYPE_OTHER, /* Its values are not shown. */
	TYPE_INTEGER,
	TYPE_CHARACTER,
	TYPE_BOOLEAN,
	TYPE_FLOAT,
	TYPE_ENUM,
	TYPE_POINTER,
	TYPE_REFERENCE,
	TYPE_ARRAY,
	TYPE_STRUCT, /* Or a class or a union. */
	TYPE_VARIANTS, /* An enum of Rust that has fields. */
};

/* A field, an enumerator or a variant. Its name belongs to libdw, and may be NULL. */
struct type_member {
	const char *name;
	const struct value_type *type; /* NULL for an enumerator. */
	u64 first_bit;
	u64 nr_bits; /* 0 unless it is a bit-field. */
	u64 value; /* Of an enumerator, or of the tag that selects a variant. */
	bool has_value; /* A variant without one stands for all other tags. */
	bool is_base; /* A base class. */
};

struct value_type {
	enum type_kind kind;
	bool is_signed;
	u64 size;
	GArray *members; /* struct type_member */
	const struct value_type *element; /* Of an array. */
	struct type_member tag; /* Of variants. It has no type if there is just one. */
};

/* Decodes each type once, and owns it. */
struct type_table;

struct type_table *type_table_create(void);
void type_table_destroy(struct type_table *table);

/* The type of a parameter. Never NULL. */
const struct value_type *type_of(struct type_table *table,
				 const Dwarf_Die *typed);

static inline const struct type_member *type_member(const struct value_type *type,
						    u32 index)
{
	return &g_array_index(type->members, struct type_member, index);
}

#endif
