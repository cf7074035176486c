// SPDX-License-Identifier: GPL-2.0
/* The waits view: who waits for what, the likeliest problem first. */
#include "output/wait_chain.h"
#include "output/wait_tables.h"
#include "views/view.h"

static bool write_waits(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct waits *waits __destroy(waits) = waits_create(r->sel);
	u64 shown = MIN(waits->ranked->len, r->limit);

	if (!report_is_text(r)) {
		waits_table(&r->table, waits, r->limit);
		return true;
	}
	for (u32 i = 0; i < shown; i++) {
		print_wait(&r->screen, r->profile, waits->ranked->pdata[i],
			   i + 1, true);
		screen_gap(&r->screen);
	}
	report_more(r, shown, waits->ranked->len);
	if (shown)
		screen_wrap(&r->screen, 0,
			    DIM
			    "Counts and lengths cover the sampled waits: one between two ticks is not seen.");
	print_if_estimated(&r->screen, waits);
	return true;
}

const struct view waits_view = {
	.name = "waits",
	.write = write_waits,
	.text_limit = 20,
	.data_limit = NO_LIMIT,
};
