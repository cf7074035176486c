// SPDX-License-Identifier: GPL-2.0
/* The lines view: how often each source line is on a stack. */
#include "output/place_table.h"
#include "views/view.h"

static const struct column columns[] = {
	{ COL_INCLUDE(place_name_columns) },
	{ "file", COL_STRING(place_row, key.file) },
	{ "line", COL_INT(place_row, key.line) },
	{ "source", COL_STRING(place_row, frame.source) },
	{ COL_INCLUDE(place_count_columns) },
	{},
};

static bool write_lines(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct usage *usage __destroy(usage) = usage_of(r->sel, BY_LINE);
	u64 total;

	r->table.title = "line";
	table_begin(&r->table, "lines", columns);
	total = table_add_places(&r->table, usage, r->match, r->by_self,
				 r->limit);
	table_end(&r->table);
	report_more(r, r->limit, total);
	return true;
}

const struct view lines_view = {
	.name = "lines",
	.write = write_lines,
	.text_limit = 40,
	.data_limit = NO_LIMIT,
	.options = TAKES_MATCH | TAKES_SELF,
};
