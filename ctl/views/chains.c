// SPDX-License-Identifier: GPL-2.0
/* The chains view: the threads at which chains of waits end. */
#include "analysis/roots.h"
#include "output/phrases.h"
#include "output/wait_chain.h"
#include "output/wait_tables.h"
#include "profile/timeline.h"
#include "views/view.h"

static void print_chain(struct report *r, const struct link *link)
{
	g_autoptr(GPtrArray) steps = chain_steps(r->profile, link);
	g_autofree char *who = group_text(link->wait->group);
	g_autofree char *path = NULL;

	g_ptr_array_add(steps, NULL);
	path = g_strjoinv(" -> ", (char **)steps->pdata);
	screen_wrap(&r->screen, 2, "%.2f s, %s of this wait: %s -> %s%s",
		    samples_seconds(r->profile, link->root_samples),
		    word_percent(share_of(link->root_samples,
					  link->wait->tally.samples))
			    .text,
		    who, path,
		    link->deadlock || link->wait->deadlock ? RED "  <- deadlock" :
							     "");
	print_root(&r->screen, r->profile, link, 4);
}

static bool write_chains(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct waits *waits __destroy(waits) = waits_create(r->sel);
	g_autoptr(GArray) roots = NULL;
	const struct root *root;

	if (!report_is_text(r)) {
		chains_table(&r->table, waits, r->limit);
		return true;
	}
	for (u32 i = 0; i < waits->deadlocks->len; i++) {
		g_autofree char *text =
			deadlock_text(r->profile, waits->deadlocks->pdata[i]);

		screen_wrap(&r->screen, 0, BOLD RED "Deadlock" PLAIN ": %s.",
			    text);
	}
	roots = roots_of(waits->chains);
	root = (const struct root *)roots->data;
	for (u32 i = 0; i < MIN(roots->len, r->limit); i++) {
		g_autofree char *who = link_text(r->profile, root[i].link);

		if (!i || root[i].culprit != root[i - 1].culprit) {
			if (r->screen.nr_lines)
				screen_gap(&r->screen);
			screen_wrap(&r->screen, 0,
				    BOLD "%s" PLAIN
					 " is the root of %.2f s of %s",
				    who,
				    samples_seconds(r->profile, root[i].samples),
				    root[i].link->wait->idle ? "waiting for work" :
							       "waiting");
		}
		print_chain(r, root[i].link);
	}
	report_more(r, r->limit, roots->len);
	print_if_estimated(&r->screen, waits);
	return true;
}

const struct view chains_view = {
	.name = "chains",
	.write = write_chains,
	.text_limit = 20,
	.data_limit = NO_LIMIT,
};
