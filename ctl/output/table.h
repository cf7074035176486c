/* SPDX-License-Identifier: GPL-2.0 */
/* Writes rows as text, CSV or JSON, by their declared columns. */
#ifndef SAMPCTL_OUTPUT_TABLE_H
#define SAMPCTL_OUTPUT_TABLE_H

#include <jansson.h>
#include <stdio.h>

#include "output/column.h"
#include "output/screen.h"

#define REPORT_VERSION 1

enum format {
	FORMAT_TEXT,
	FORMAT_CSV,
	FORMAT_JSON,
};

bool parse_format(const char *text, enum format *format, GError **err);

struct table {
	enum format format;
	struct screen *screen; /* Its file takes CSV and JSON too. */
	const struct profile *profile; /* Whose stacks the rows have. */
	json_t *list; /* If set, JSON rows go here and not to the file. */
	const char *title; /* The heading of a column that declares none. */
	int last_width; /* The last column needs this much, and spare ones yield. */

	/* Private, from table_begin() to table_end(). */
	GArray *columns;
	u64 nr_rows;
};

/* Writes the heading, the CSV header, or the opening of the JSON of @view. */
void table_begin(struct table *table, const char *view,
		 const struct column *columns);
void table_add(struct table *table, const void *row);
void table_end(struct table *table);

json_t *strings_json(const GPtrArray *strings);

/* Writes a whole document, and takes it. */
void json_print(FILE *file, json_t *document);

#endif
