// SPDX-License-Identifier: GPL-2.0
/* The callees view: the functions that are called by --function. */
#include "output/call_table.h"
#include "views/view.h"

static bool write_callees(struct report *r, GError **err)
{
	struct calls *calls __destroy(calls) =
		calls_create(r->sel, r->function, CALLEES, err);
	u64 total;

	if (!calls)
		return false;
	total = calls_table(&r->table, calls, r->match, r->limit);
	report_more(r, r->limit, total);
	return true;
}

const struct view callees_view = {
	.name = "callees",
	.write = write_callees,
	.text_limit = 40,
	.data_limit = NO_LIMIT,
	.options = TAKES_FUNCTION | TAKES_MATCH,
};
