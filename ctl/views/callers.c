// SPDX-License-Identifier: GPL-2.0
/* The callers view: the functions that call --function. */
#include "output/call_table.h"
#include "views/view.h"

static bool write_callers(struct report *r, GError **err)
{
	struct calls *calls __destroy(calls) =
		calls_create(r->sel, r->function, CALLERS, err);
	u64 total;

	if (!calls)
		return false;
	total = calls_table(&r->table, calls, r->match, r->limit);
	report_more(r, r->limit, total);
	return true;
}

const struct view callers_view = {
	.name = "callers",
	.write = write_callers,
	.text_limit = 40,
	.data_limit = NO_LIMIT,
	.options = TAKES_FUNCTION | TAKES_MATCH,
};
