// SPDX-License-Identifier: GPL-2.0
/* The stacks view: each distinct stack, the commonest first. */
#include "analysis/paths.h"
#include "output/frames.h"
#include "profile/names.h"
#include "views/view.h"

struct stack_row {
	struct path path;
	struct portion total;
	const char *name; /* NULL if its threads have several. */
	const char *quality;
};

static const struct column columns[] = {
	{ COL_GROUP(stack_row, total, portion_columns) },
	{ COL_GROUP(stack_row, total, state_columns) },
	{ "nr_threads", COL_INT(stack_row, path.nr_threads) },
	{ "name", COL_STRING(stack_row, name) },
	{ "quality", COL_STRING(stack_row, quality) },
	{ "kernel_stack", COL_STACK(stack_row, path.key.kernel_stack) },
	{ "user_stack", COL_STACK(stack_row, path.key.user_stack) },
	{},
};

static void add_row(struct report *r, const struct paths *paths,
		    const struct path *path)
{
	const struct profile *p = r->profile;
	struct stack_row row = {
		.path = *path,
		.total = portion_of(p, &path->tally, &paths->all),
		.name = path->several_names ? NULL : thread_label(p, path->name),
		.quality = quality_names[path->key.quality],
	};

	table_add(&r->table, &row);
}

static void print_path(struct report *r, const struct paths *paths,
		       const struct path *path)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct portion total = portion_of(r->profile, &path->tally, &paths->all);
	struct run run = {
		.kernel_stack = path->key.kernel_stack,
		.user_stack = path->key.user_stack,
		.quality = path->key.quality,
	};

	g_string_printf(text, BOLD "%s" PLAIN "  %s sample%s of %s thread%s",
			word_portion(&total).text,
			word_number(path->tally.samples).text,
			plural(path->tally.samples),
			word_number(path->nr_threads).text,
			plural(path->nr_threads));
	if (!path->several_names)
		g_string_append_printf(text, " \"%s\"",
				       thread_label(r->profile, path->name));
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

static bool write_stacks(struct report *r, GError **err)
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
	table_begin(&r->table, "stacks", columns);
	for (u32 i = 0; i < shown; i++)
		add_row(r, paths, paths->ranked->pdata[i]);
	table_end(&r->table);
	return true;
}

const struct view stacks_view = {
	.name = "stacks",
	.write = write_stacks,
	.text_limit = 20,
	.data_limit = NO_LIMIT,
};
