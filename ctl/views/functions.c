// SPDX-License-Identifier: GPL-2.0
/* The functions view: how often each function is on a stack. */
#include "output/place_table.h"
#include "views/view.h"

static const struct column columns[] = {
	{ COL_INCLUDE(place_name_columns) },
	{ COL_INCLUDE(place_count_columns) },
	{},
};

static bool write_functions(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct usage *usage __destroy(usage) = usage_of(r->sel, BY_FUNCTION);
	u64 total;

	r->table.title = "function";
	table_begin(&r->table, "functions", columns);
	total = table_add_places(&r->table, usage, r->match, r->by_self,
				 r->limit);
	table_end(&r->table);
	report_more(r, r->limit, total);
	return true;
}

const struct view functions_view = {
	.name = "functions",
	.write = write_functions,
	.text_limit = 40,
	.data_limit = NO_LIMIT,
	.options = TAKES_MATCH | TAKES_SELF,
};
