// SPDX-License-Identifier: GPL-2.0
/* Makes a row of each function that is related to the subject. */
#include "output/call_table.h"

#include "output/common_columns.h"
#include "profile/pattern.h"

struct call_row {
	struct related_function function;
	bool kernel;
	struct portion total;
	double direct_share;
	double subject_share;
};

static void show_function(GString *line, const struct table_cell *cell)
{
	const struct call_row *row = cell->row;

	g_string_append_printf(line, "%s" DIM "%s", row->function.key.name,
			       row->kernel ? " [k]" : "");
}

static const struct column columns[] = {
	{ "function", COL_STRING(call_row, function.key.name),
	  SHOWN(5, "function", 0, show_function), .indent = 1 },
	{ "object", COL_STRING(call_row, function.key.object) },
	{ "kernel", COL_BOOL(call_row, kernel) },
	{ COL_GROUP(call_row, total, portion_columns), .position = 1 },
	{ COL_GROUP(call_row, total, state_columns), .position = 4 },
	{ "direct", COL_INT(call_row, function.direct.tally.samples) },
	{ "direct_share", COL_REAL(call_row, direct_share),
	  SHOWN(2, "direct", 6, show_percent) },
	{ "subject_share", COL_REAL(call_row, subject_share),
	  SHOWN(3, "of its", 7, show_percent) },
	{},
};

static void add_row(struct table *table, const struct calls *calls,
		    const struct related_function *function)
{
	const struct tally *any = &function->any.tally;
	struct call_row row = {
		.function = *function,
		.kernel = function->frame->kernel,
		.total = portion_of(table->profile, any, &calls->all),
		.direct_share = share_of(function->direct.tally.samples,
					 calls->all.samples),
		.subject_share =
			share_of(any->samples, calls->subject.tally.samples),
	};

	table_add(table, &row);
}

u64 calls_table(struct table *table, const struct calls *calls,
		const char *match, u64 limit)
{
	const char *view = calls->direction == CALLERS ? "callers" : "callees";
	struct estimate subject =
		tally_estimate(&calls->subject.tally, &calls->all);
	u64 rows = 0;

	if (table->format == FORMAT_TEXT)
		screen_wrap(table->screen, 0,
			    BOLD
			    "%s" PLAIN
			    " is in %s of the samples. Its %s, directly or through anything between:",
			    calls->pattern, word_estimate(subject).text, view);
	table_begin(table, view, columns);
	for (u32 i = 0; i < calls->ranked->len; i++) {
		const struct related_function *function = calls->ranked->pdata[i];

		if ((!match || pattern_matches_function(match, function->frame)) &&
		    rows++ < limit)
			add_row(table, calls, function);
	}
	table_end(table);
	return rows;
}
