// SPDX-License-Identifier: GPL-2.0
#include "output/table.h"

#include <string.h>

#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

bool parse_format(const char *text, enum format *format, GError **err)
{
	if (!strcmp(text, "text"))
		*format = FORMAT_TEXT;
	else if (!strcmp(text, "csv"))
		*format = FORMAT_CSV;
	else if (!strcmp(text, "json"))
		*format = FORMAT_JSON;
	else
		return fail_usage(err,
				  "--format takes text, csv or json, not '%s'; 'sampctl export' writes the others",
				  text);
	return true;
}

void table_begin(struct table *table, const char *view, const char *fields)
{
	g_autofree char *header = g_strdelimit(g_strdup(fields), " ", ',');

	table->fields = g_strsplit(fields, " ", -1);
	table->nr_rows = 0;
	if (table->list)
		return;
	if (table->format == FORMAT_CSV)
		fprintf(table->file, "%s\n", header);
	else
		fprintf(table->file,
			"{\"version\": %d, \"view\": \"%s\", \"rows\": [",
			REPORT_VERSION, view);
}

void table_end(struct table *table)
{
	if (!table->list && table->format == FORMAT_JSON)
		fputs("\n]}\n", table->file);
	g_clear_pointer(&table->fields, g_strfreev);
}

static void csv_text(FILE *file, const char *text)
{
	const char *first = text + strspn(text, " ");
	bool quoted = strpbrk(text, ",;\"");

	if (quoted)
		fputc('"', file);
	/* A spreadsheet would run it as a formula, quoted or not. */
	if (*first && strchr("=+-@", *first))
		fputc('\'', file);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', file);
		fputc(*text, file);
	}
	if (quoted)
		fputc('"', file);
}

/* Frames are innermost first, and a flat stack is the other way round. */
static void csv_list(FILE *file, const json_t *list)
{
	g_autoptr(GString) text = g_string_new(NULL);
	size_t size = json_array_size(list);
	bool stack = json_is_object(json_array_get(list, 0));

	for (size_t i = 0; i < size; i++) {
		const json_t *item =
			json_array_get(list, stack ? size - 1 - i : i);
		size_t start;

		if (i)
			g_string_append_c(text, ';');
		start = text->len;
		if (stack)
			item = json_object_get(item, "function");
		g_string_append(text, json_string_value(item));
		g_strdelimit(text->str + start, ";", ':');
	}
	csv_text(file, text->str);
}

static void csv_row(FILE *file, json_t *values)
{
	for (size_t i = 0; i < json_array_size(values); i++) {
		const json_t *value = json_array_get(values, i);

		if (i)
			fputc(',', file);
		if (json_is_string(value))
			csv_text(file, json_string_value(value));
		else if (json_is_array(value))
			csv_list(file, value);
		else if (!json_is_null(value))
			json_dumpf(value, file, DUMP_FLAGS);
	}
	fputc('\n', file);
}

static json_t *spread(json_t *values)
{
	json_t *flat = json_array();

	for (size_t i = 0; i < json_array_size(values); i++) {
		json_t *value = json_array_get(values, i);

		if (json_is_object(value))
			json_array_extend(flat, json_object_get(value, "cells"));
		else
			json_array_append(flat, value);
	}
	json_decref(values);
	return flat;
}

void table_add(struct table *table, json_t *values)
{
	json_auto_t *flat = spread(values);
	json_auto_t *row = NULL;

	g_assert(json_array_size(flat) == g_strv_length(table->fields));
	if (table->format == FORMAT_CSV) {
		csv_row(table->file, flat);
		return;
	}

	row = json_object();
	for (size_t i = 0; table->fields[i]; i++)
		json_object_set(row, table->fields[i], json_array_get(flat, i));
	if (table->list) {
		json_array_append(table->list, row);
		return;
	}
	fputs(table->nr_rows++ ? ",\n" : "\n", table->file);
	json_dumpf(row, table->file, DUMP_FLAGS);
}

json_t *state_cells(const struct tally *tally)
{
	const u64 *states = tally->states;

	return cells("[IIIII]", states[STATE_RUNNING], states[STATE_RUNNABLE],
		     states[STATE_SLEEPING], states[STATE_UNINTERRUPTIBLE],
		     states[STATE_STOPPED]);
}

json_t *estimate_cells(struct estimate estimate)
{
	return cells("[fff]", estimate.share, estimate.low, estimate.high);
}

json_t *json_seconds(s64 ns)
{
	return json_real((double)ns / NSEC_PER_SEC);
}

void json_print(FILE *file, json_t *document)
{
	json_dumpf(document, file, DUMP_FLAGS | JSON_INDENT(2));
	fputc('\n', file);
	json_decref(document);
}
