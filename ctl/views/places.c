// SPDX-License-Identifier: GPL-2.0
/* The lines and functions views. */
#include "analysis/usage.h"
#include "output/frames.h"
#include "profile/pattern.h"
#include "profile/timeline.h"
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

static char *place_text(const struct usage *usage, const struct place *place)
{
	return usage->grain == BY_LINE ? frame_brief(place->frame) :
					 g_strdup(place->frame->name);
}

static void print_row(struct report *r, const struct usage *usage,
		      const struct place *place, int columns)
{
	const struct frame *frame = place->frame;
	g_autofree char *name = place_text(usage, place);
	const char *aside = frame->named ? place->key.object : "";

	if (frame->kernel)
		aside = "[k]";
	if (usage->grain == BY_LINE && *frame->source)
		aside = frame->source;
	screen_line(&r->screen, "%s %5.1f%%  %s  %s%s%*s  " DIM "%s",
		    share_column(&place->total, &usage->all).text,
		    100 * share_of(place->self.samples, usage->all.samples),
		    state_columns(&place->total, &usage->all).text,
		    frame_is_plumbing(r->profile, frame) ? DIM : "", name,
		    MAX(columns - text_columns(name), 0), "", aside);
}

static void print_places(struct report *r, const struct usage *usage,
			 const GPtrArray *places)
{
	u64 shown = MIN(places->len, r->limit);
	int columns = 0;

	for (u32 i = 0; i < shown; i++) {
		g_autofree char *name = place_text(usage, places->pdata[i]);

		if (text_columns(name) <= r->screen.width / 3)
			columns = MAX(columns, text_columns(name));
	}
	screen_line(&r->screen, BOLD "%-*s %6s  " STATE_HEADING "  %s",
		    SHARE_COLUMNS, " total", "self",
		    usage->grain == BY_LINE ? "line" : "function");
	for (u32 i = 0; i < shown; i++)
		print_row(r, usage, places->pdata[i], columns);
	report_more(r, shown, places->len);
}

static bool view_places(struct report *r, enum grain grain)
{
	struct usage *usage __destroy(usage) = usage_of(r->sel, grain);
	g_autoptr(GPtrArray) ranked = usage_ranked(usage, r->by_self);
	g_autoptr(GPtrArray) places = g_ptr_array_new();

	for (u32 i = 0; i < ranked->len; i++) {
		struct place *place = ranked->pdata[i];

		if (!r->match || pattern_matches_function(r->match, place->frame))
			g_ptr_array_add(places, place);
	}
	if (report_is_text(r)) {
		print_places(r, usage, places);
		return true;
	}
	if (grain == BY_LINE)
		table_begin(&r->table, "lines",
			    "function object kernel file line source " COUNT_FIELDS);
	else
		table_begin(&r->table, "functions",
			    "function object kernel " COUNT_FIELDS);
	for (u32 i = 0; i < MIN(places->len, r->limit); i++)
		add_row(r, usage, places->pdata[i]);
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
