/* SPDX-License-Identifier: GPL-2.0 */
/* How a view declares a column, once for text, CSV and JSON. */
#ifndef SAMPCTL_OUTPUT_COLUMN_H
#define SAMPCTL_OUTPUT_COLUMN_H

#include <glib.h>
#include <jansson.h>

#include "util/types.h"

/*
 * A row is a plain struct, and a table is an array of struct column that ends
 * with {}. Each entry gives a name, and a member of the row by its type:
 *
 *	{ "tid", COL_INT(thread_row, tid) },
 *
 * CSV and JSON have the named columns, in the order of the array. The text has
 * those with a SHOWN(), in the order of their positions.
 */

enum column_type {
	COLUMN_END,
	COLUMN_U32,
	COLUMN_U64,
	COLUMN_TID, /* An s64, which is null if NO_TID. */
	COLUMN_BOOL,
	COLUMN_REAL, /* Null if NAN. */
	COLUMN_STRING, /* Null if NULL. */
	COLUMN_STRINGS, /* A GPtrArray. */
	COLUMN_STACK, /* Its number in the profile. */
	COLUMN_JSON, /* CSV takes it only if it is a stack or a list of strings. */
	COLUMN_GROUP, /* A struct that has columns of its own. */
	COLUMN_OTHER, /* Only the text has it. */
};

#define NO_TID ((s64)-1)

/* One column of one row, for the function that shows it as text. */
struct table_cell {
	const struct column *column;
	const void *value;
	const void *row; /* In a group, the struct of the group. */
};

struct column {
	const char *name; /* Of a group: the prefix of its columns' names. */
	size_t offset;
	const struct column *group;
	enum column_type type;

	int position; /* From 1. If 0, that of the enclosing group. */
	const char *heading; /* If NULL, the table's title. */
	int width; /* Negative to align left. */
	int indent; /* Spaces before it, beyond the one between columns. */
	int spare; /* If set, a narrow screen drops it, the highest first. */
	void (*show)(GString *line, const struct table_cell *cell);
};

/* Each of these fails to compile if the member has another type. */
#define ROW_MEMBER(tag, member) (((struct tag *)NULL)->member)
#define COL(tag, member, ...)                   \
	.offset = offsetof(struct tag, member), \
	.type = _Generic(ROW_MEMBER(tag, member), __VA_ARGS__)

#define COL_INT(tag, member) \
	COL(tag, member, u32 : COLUMN_U32, u64 : COLUMN_U64)
#define COL_TID(tag, member) COL(tag, member, s64 : COLUMN_TID)
#define COL_BOOL(tag, member) COL(tag, member, bool : COLUMN_BOOL)
#define COL_REAL(tag, member) COL(tag, member, double : COLUMN_REAL)
#define COL_STRING(tag, member) \
	COL(tag, member, char * : COLUMN_STRING, const char * : COLUMN_STRING)
#define COL_STRINGS(tag, member) COL(tag, member, GPtrArray * : COLUMN_STRINGS)
#define COL_STACK(tag, member) COL(tag, member, u32 : COLUMN_STACK)
#define COL_JSON(tag, member) COL(tag, member, json_t * : COLUMN_JSON)

/* Includes @columns, which describe @member, or else the row itself. */
#define COL_GROUP(tag, member, columns)                               \
	.type = COLUMN_GROUP, .offset = offsetof(struct tag, member), \
	.group = (columns)
#define COL_INCLUDE(columns) .type = COLUMN_GROUP, .group = (columns)

/* A column without a name, whose text is made from several members. */
#define COL_TEXT_ONLY .type = COLUMN_OTHER

#define SHOWN(position_, heading_, width_, show_)                          \
	.position = (position_), .heading = (heading_), .width = (width_), \
	.show = (show_)

static inline u64 cell_integer(const struct table_cell *cell)
{
	if (cell->column->type == COLUMN_U32)
		return *(const u32 *)cell->value;
	return *(const u64 *)cell->value;
}

#endif
