// SPDX-License-Identifier: GPL-2.0
#include "analysis/paths.h"
#include "output/frames.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/view.h"

static void add_row(struct report *r, const struct paths *paths,
		    const struct path *path)
{
	const struct profile *p = r->profile;

	table_add(&r->table,
		  json_pack("[If o b o Is? s oo]", path->tally.samples,
			    samples_seconds(p, path->tally.samples),
			    estimate_cells(
				    tally_estimate(&path->tally, &paths->all)),
			    path->tally.samples == 1, state_cells(&path->tally),
			    (u64)path->nr_threads,
			    path->several_names ? NULL :
						  profile_string(p, path->name),
			    quality_names[path->key.quality],
			    stack_json(p, path->key.kernel_stack),
			    stack_json(p, path->key.user_stack)));
}

static void print_path(struct report *r, const struct paths *paths,
		       const struct path *path)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct run run = {
		.kernel_stack = path->key.kernel_stack,
		.user_stack = path->key.user_stack,
		.quality = path->key.quality,
	};

	g_string_printf(text, BOLD "%s" PLAIN "  %s sample%s of %s thread%s",
			share_column(&path->tally, &paths->all).text,
			word_number(path->tally.samples).text,
			plural(path->tally.samples),
			word_number(path->nr_threads).text,
			plural(path->nr_threads));
	if (!path->several_names)
		g_string_append_printf(text, " \"%s\"",
				       profile_string(r->profile, path->name));
	for (int state = 0; state < NR_STATES; state++) {
		double share =
			share_of(path->tally.states[state], path->tally.samples);

		if (share > 0)
			g_string_append_printf(text, ", %s%s %s" PLAIN,
					       state_style(state),
					       word_percent(share).text,
					       state_names[state]);
	}
	screen_wrap(&r->screen, 0, "%s", text->str);
	print_full_stacks(&r->screen, r->profile, &run, 4);
	screen_gap(&r->screen);
}

bool view_stacks(struct report *r, GError **err)
{
	struct paths *paths __destroy(paths) = paths_create(r->sel, err);
	u64 shown;

	if (!paths)
		return false;
	shown = MIN(paths->ranked->len, r->limit);
	if (report_is_text(r)) {
		for (u32 i = 0; i < shown; i++)
			print_path(r, paths, paths->ranked->pdata[i]);
		report_more(r, shown, paths->ranked->len);
		return true;
	}
	table_begin(&r->table, "stacks",
		    "samples seconds share low high once " STATE_FIELDS
		    " nr_threads name quality kernel_stack user_stack");
	for (u32 i = 0; i < shown; i++)
		add_row(r, paths, paths->ranked->pdata[i]);
	table_end(&r->table);
	return true;
}
