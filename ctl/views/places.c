// SPDX-License-Identifier: GPL-2.0
/* The lines and functions views. */
#include "profile/pattern.h"
#include "profile/timeline.h"
#include "profile/usage.h"
#include "views/frames.h"
#include "views/view.h"

#define COUNT_FIELDS                                                      \
	"samples seconds share low high once " STATE_FIELDS               \
	" self self_share self_low self_high self_running self_runnable " \
	"self_sleeping self_uninterruptible self_stopped"

static void add_row(struct report *r, const struct usage *usage,
		    const struct place *place)
{
	const struct frame *frame = place->frame;
	json_t *where = usage->grain == BY_LINE ?
				cells("[sIs]", place->key.file, place->key.line,
				      frame->source) :
				cells("[]");

	table_add(&r->table,
		  json_pack("[ssb o If o b o I o o]", frame->name,
			    place->key.object, frame->kernel, where,
			    place->total.samples,
			    samples_seconds(r->profile, place->total.samples),
			    estimate_cells(
				    tally_estimate(&place->total, &usage->all)),
			    place->total.samples == 1,
			    state_cells(&place->total), place->self.samples,
			    estimate_cells(
				    tally_estimate(&place->self, &usage->all)),
			    state_cells(&place->self)));
}

static void print_row(struct report *r, const struct usage *usage,
		      const struct place *place)
{
	const struct frame *frame = place->frame;
	g_autofree char *name = usage->grain == BY_LINE ? frame_brief(frame) :
							  g_strdup(frame->name);
	const char *aside = frame->named ? place->key.object : "";

	if (frame->kernel)
		aside = "[k]";
	if (usage->grain == BY_LINE && *frame->source)
		aside = frame->source;
	screen_line(&r->screen, "%s %5.1f%%  %s  %-28s  " DIM "%s",
		    share_column(&place->total, &usage->all).text,
		    100 * share_of(place->self.samples, usage->all.samples),
		    state_columns(&place->total, &usage->all).text, name, aside);
}

static bool view_places(struct report *r, enum grain grain)
{
	__destroy(usage) struct usage *usage = usage_of(r->sel, grain);
	g_autoptr(GPtrArray) places = usage_ranked(usage, r->by_self);
	u64 rows = 0;

	if (report_is_text(r))
		screen_line(&r->screen, BOLD "%-*s %6s  " STATE_HEADING "  %s",
			    SHARE_COLUMNS, " total", "self",
			    grain == BY_LINE ? "line" : "function");
	else if (grain == BY_LINE)
		table_begin(&r->table, "lines",
			    "function object kernel file line source " COUNT_FIELDS);
	else
		table_begin(&r->table, "functions",
			    "function object kernel " COUNT_FIELDS);

	for (u32 i = 0; i < places->len; i++) {
		const struct place *place = places->pdata[i];

		if ((r->match &&
		     !pattern_matches_function(r->match, place->frame)) ||
		    rows++ >= r->limit)
			continue;
		if (report_is_text(r))
			print_row(r, usage, place);
		else
			add_row(r, usage, place);
	}
	if (report_is_text(r))
		report_more(r, r->limit, rows);
	else
		table_end(&r->table);
	return true;
}

bool view_lines(struct report *r, GError **err G_GNUC_UNUSED)
{
	return view_places(r, BY_LINE);
}

bool view_functions(struct report *r, GError **err G_GNUC_UNUSED)
{
	return view_places(r, BY_FUNCTION);
}
