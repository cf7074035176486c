// SPDX-License-Identifier: GPL-2.0
/* The values view: the commonest values of each argument of --function. */
#include "analysis/argument_values.h"
#include "recording/value_names.h"
#include "views/view.h"

struct value_row {
	const char *function;
	const char *argument;
	u64 position;
	const char *value;
	const char *unknown;
	struct portion total;
	double selection_share;
};

static void show_value(GString *line, const struct table_cell *cell)
{
	const struct value_row *row = cell->row;

	if (row->value)
		g_string_append_printf(line, "%s=" BOLD "%s", row->argument,
				       row->value);
	else
		g_string_append_printf(line, "%s=" DIM "<%s>", row->argument,
				       row->unknown);
}

static const struct column columns[] = {
	{ "function", COL_STRING(value_row, function) },
	{ "argument", COL_STRING(value_row, argument),
	  SHOWN(3, "value", 0, show_value), .indent = 1 },
	{ "position", COL_INT(value_row, position) },
	{ "value", COL_STRING(value_row, value) },
	{ "unknown", COL_STRING(value_row, unknown) },
	{ COL_GROUP(value_row, total, portion_columns), .position = 1 },
	{ COL_GROUP(value_row, total, state_columns), .position = 2 },
	{ "selection_share", COL_REAL(value_row, selection_share) },
	{},
};

static void add_row(struct report *r, const struct argument_values *counts,
		    const struct counted_value *value)
{
	const struct counted_argument_key *argument = &value->key.argument->key;
	u64 state = value->key.state;
	struct value_row row = {
		.function = argument->function->key,
		.argument = argument->name,
		.position = argument->position + 1,
		.value = state == VALUE_KNOWN ? value->key.text : NULL,
		.unknown = state == VALUE_NOT_RECORDED ? "not recorded" :
							 value_state_names[state],
		.total = portion_of(r->profile, &value->tally,
				    &argument->function->tally),
		.selection_share =
			share_of(value->tally.samples, counts->all.samples),
	};

	table_add(&r->table, &row);
}

static void add_argument(struct report *r, const struct argument_values *counts,
			 const struct counted_argument *argument)
{
	const GPtrArray *values = argument->values;
	u64 shown = MIN(values->len, r->limit);
	u64 whole = argument->key.function->tally.samples, rest = whole;

	for (u32 i = 0; i < shown; i++) {
		const struct counted_value *value = values->pdata[i];

		add_row(r, counts, value);
		rest -= value->tally.samples;
	}
	if (shown < values->len && report_is_text(r))
		screen_line(&r->screen,
			    DIM
			    "%5.1f%% in %s more value%s of %s: -n 0 shows all",
			    100 * share_of(rest, whole),
			    word_number(values->len - shown).text,
			    plural(values->len - shown), argument->key.name);
}

static void add_function(struct report *r, const struct argument_values *counts,
			 const struct counted_function *function)
{
	for (u32 i = 0; i < function->arguments->len; i++) {
		if (i && report_is_text(r))
			screen_gap(&r->screen);
		add_argument(r, counts, function->arguments->pdata[i]);
	}
}

static void print_function(struct report *r, const struct argument_values *counts,
			   const struct counted_function *function)
{
	const char *sequel = "Its arguments, by their share of that time:";

	if (!function->arguments->len)
		sequel = function->has_values ? "It takes no arguments." :
						"None of those has its values.";
	screen_wrap(&r->screen, 0,
		    BOLD "%s" PLAIN " is in %s of the samples. %s", function->key,
		    word_estimate(tally_estimate(&function->tally, &counts->all))
			    .text,
		    sequel);
	if (!function->arguments->len)
		return;
	table_begin(&r->table, "values", columns);
	add_function(r, counts, function);
	table_end(&r->table);
}

static bool write_values(struct report *r, GError **err)
{
	struct argument_values *counts __destroy(argument_values) =
		argument_values_create(r->sel, r->function, err);

	if (!counts)
		return false;
	if (report_is_text(r)) {
		for (u32 i = 0; i < counts->ranked->len; i++) {
			if (i)
				screen_gap(&r->screen);
			print_function(r, counts, counts->ranked->pdata[i]);
		}
		report_more(r, counts->ranked->len, counts->ranked->len);
		return true;
	}
	table_begin(&r->table, "values", columns);
	for (u32 i = 0; i < counts->ranked->len; i++)
		add_function(r, counts, counts->ranked->pdata[i]);
	table_end(&r->table);
	return true;
}

const struct view values_view = {
	.name = "values",
	.write = write_values,
	.text_limit = 5,
	.data_limit = NO_LIMIT,
	.options = TAKES_FUNCTION,
};
