/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_OUTPUT_TABLE_H
#define SAMPCTL_OUTPUT_TABLE_H

#include <jansson.h>
#include <stdio.h>

#include "profile/tally.h"

/* Rows for a program: the same fields as CSV or as JSON. */

#define REPORT_VERSION 1

enum format {
	FORMAT_TEXT,
	FORMAT_CSV,
	FORMAT_JSON,
};

bool parse_format(const char *text, enum format *format, GError **err);

struct table {
	FILE *file;
	enum format format;
	json_t *list; /* If set, rows go here and not to @file. */
	char **fields;
	u64 nr_rows;
};

/* @fields are separated by spaces. */
void table_begin(struct table *table, const char *view, const char *fields);
void table_end(struct table *table);

/* Takes an array of a value for each field. Arrays made by cells() spread. */
void table_add(struct table *table, json_t *values);

#define STATE_FIELDS "running runnable sleeping uninterruptible stopped"

/* Several values of one row, as json_pack() would make them. */
#define cells(...) json_pack("{so}", "cells", json_pack(__VA_ARGS__))

json_t *state_cells(const struct tally *tally);
json_t *estimate_cells(struct estimate estimate); /* share low high */
json_t *json_seconds(s64 ns);

/* Writes a whole document, and takes it. */
void json_print(FILE *file, json_t *document);

#endif
