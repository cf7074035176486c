// SPDX-License-Identifier: GPL-2.0
/* Flattens the groups of a table's columns once, then writes row by row. */
#include "output/table.h"

#include <math.h>
#include <string.h>

#include "output/frames.h"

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

/* A column that the format has, with what its enclosing groups add to it. */
struct flat_column {
	const struct column *column;
	char *name;
	size_t base; /* Of its struct in the row. */
	int position;
};

static void flatten(struct table *table, const struct column *columns,
		    const char *prefix, size_t base, int position)
{
	bool text = table->format == FORMAT_TEXT;

	for (const struct column *column = columns; column->type; column++) {
		struct flat_column flat = {
			.column = column,
			.name = g_strconcat(prefix, column->name, NULL),
			.base = base,
			.position = column->position ?: position,
		};

		if (column->type == COLUMN_GROUP) {
			flatten(table, column->group, flat.name,
				base + column->offset, flat.position);
		} else if (text ? column->show && flat.position : !!column->name) {
			g_array_append_val(table->columns, flat);
			continue;
		}
		g_free(flat.name);
	}
}

static const struct flat_column *column_at(const struct table *table, u32 index)
{
	return &g_array_index(table->columns, struct flat_column, index);
}

static struct table_cell cell_at(const struct table *table, u32 index,
				 const void *row)
{
	const struct flat_column *flat = column_at(table, index);
	const char *base = (const char *)row + flat->base;

	return (struct table_cell){ flat->column, base + flat->column->offset,
				    base };
}

static int compare_positions(const void *a, const void *b)
{
	const struct flat_column *x = a, *y = b;

	return x->position - y->position;
}

/* What the text has left for its last column. */
static int room_for_last(const struct table *table)
{
	int room = table->screen->width + 1;

	for (u32 i = 0; i < table->columns->len; i++) {
		const struct column *column = column_at(table, i)->column;

		room -= column->indent + 1;
		if (i + 1 < table->columns->len)
			room -= ABS(column->width);
	}
	return room;
}

static void drop_spare_columns(struct table *table)
{
	while (table->screen->bounded &&
	       room_for_last(table) < table->last_width) {
		u32 most = 0;

		for (u32 i = 1; i < table->columns->len; i++) {
			if (column_at(table, i)->column->spare >
			    column_at(table, most)->column->spare)
				most = i;
		}
		if (!column_at(table, most)->column->spare)
			return;
		g_free(column_at(table, most)->name);
		g_array_remove_index(table->columns, most);
	}
}

/* Without a row, the heading. */
static void text_row(const struct table *table, const void *row)
{
	g_autoptr(GString) line = g_string_new(row ? "" : BOLD);

	for (u32 i = 0; i < table->columns->len; i++) {
		const struct column *column = column_at(table, i)->column;

		g_string_append_printf(line, "%*s", column->indent + (i > 0), "");
		if (row) {
			struct table_cell cell = cell_at(table, i, row);

			column->show(line, &cell);
		} else {
			g_string_append_printf(line, "%*s", column->width,
					       column->heading ?: table->title);
		}
	}
	screen_line(table->screen, "%s", line->str);
}

json_t *strings_json(const GPtrArray *strings)
{
	json_t *list = json_array();

	for (u32 i = 0; i < strings->len; i++)
		json_array_append_new(list, json_string(strings->pdata[i]));
	return list;
}

static json_t *cell_json(const struct table *table, u32 index, const void *row)
{
	struct table_cell cell = cell_at(table, index, row);
	const char *const *string = cell.value;
	const double *real = cell.value;
	const s64 *tid = cell.value;

	switch (cell.column->type) {
	case COLUMN_U32:
	case COLUMN_U64:
		return json_integer((s64)cell_integer(&cell));
	case COLUMN_TID:
		return *tid == NO_TID ? json_null() : json_integer(*tid);
	case COLUMN_BOOL:
		return json_boolean(*(const bool *)cell.value);
	case COLUMN_REAL:
		return isnan(*real) ? json_null() : json_real(*real);
	case COLUMN_STRING:
		return *string ? json_string(*string) : json_null();
	case COLUMN_STRINGS:
		return strings_json(*(GPtrArray *const *)cell.value);
	case COLUMN_STACK:
		return stack_json(table->profile, *(const u32 *)cell.value);
	case COLUMN_JSON:
		return json_incref(*(json_t *const *)cell.value);
	default:
		g_assert_not_reached();
	}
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

static void csv_header(const struct table *table)
{
	FILE *file = table->screen->file;

	for (u32 i = 0; i < table->columns->len; i++)
		fprintf(file, "%s%s", i ? "," : "", column_at(table, i)->name);
	fputc('\n', file);
}

static void csv_row(const struct table *table, const void *row)
{
	FILE *file = table->screen->file;

	for (u32 i = 0; i < table->columns->len; i++) {
		json_auto_t *value = cell_json(table, i, row);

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

static void json_row(struct table *table, const void *row)
{
	json_auto_t *object = json_object();

	for (u32 i = 0; i < table->columns->len; i++)
		json_object_set_new(object, column_at(table, i)->name,
				    cell_json(table, i, row));
	if (table->list) {
		json_array_append(table->list, object);
		return;
	}
	fputs(table->nr_rows++ ? ",\n" : "\n", table->screen->file);
	json_dumpf(object, table->screen->file, DUMP_FLAGS);
}

void table_begin(struct table *table, const char *view,
		 const struct column *columns)
{
	table->columns = g_array_new(FALSE, FALSE, sizeof(struct flat_column));
	table->nr_rows = 0;
	flatten(table, columns, "", 0, 0);

	if (table->format == FORMAT_TEXT) {
		g_array_sort(table->columns, compare_positions);
		drop_spare_columns(table);
		text_row(table, NULL);
	} else if (table->format == FORMAT_CSV) {
		csv_header(table);
	} else if (!table->list) {
		fprintf(table->screen->file,
			"{\"version\": %d, \"view\": \"%s\", \"rows\": [",
			REPORT_VERSION, view);
	}
}

void table_add(struct table *table, const void *row)
{
	if (table->format == FORMAT_TEXT)
		text_row(table, row);
	else if (table->format == FORMAT_CSV)
		csv_row(table, row);
	else
		json_row(table, row);
}

void table_end(struct table *table)
{
	if (!table->list && table->format == FORMAT_JSON)
		fputs("\n]}\n", table->screen->file);
	for (u32 i = 0; i < table->columns->len; i++)
		g_free(column_at(table, i)->name);
	g_clear_pointer(&table->columns, g_array_unref);
}

void json_print(FILE *file, json_t *document)
{
	json_dumpf(document, file, DUMP_FLAGS | JSON_INDENT(2));
	fputc('\n', file);
	json_decref(document);
}
