// SPDX-License-Identifier: GPL-2.0
/* Makes a row of each place, and lines their names up in the text. */
#include "output/place_table.h"

#include "output/frames.h"
#include "profile/pattern.h"

static char *place_text(enum grain grain, const struct frame *frame)
{
	return grain == BY_LINE ? frame_brief(frame) : g_strdup(frame->name);
}

void append_place(GString *line, const struct place_row *row)
{
	const struct frame *frame = &row->frame;
	g_autofree char *name = place_text(row->grain, frame);
	const char *aside = frame->named ? row->key.object : "";

	if (frame->kernel)
		aside = "[k]";
	if (row->grain == BY_LINE && *frame->source)
		aside = frame->source;
	g_string_append_printf(line, "%s%s%*s  " DIM "%s",
			       row->plumbing ? DIM : "", name,
			       MAX(row->name_width - text_columns(name), 0), "",
			       aside);
}

static void show_place(GString *line, const struct table_cell *cell)
{
	append_place(line, cell->row);
}

const struct column place_name_columns[] = {
	{ "function", COL_STRING(place_row, frame.name),
	  SHOWN(4, NULL, 0, show_place), .indent = 1 },
	{ "object", COL_STRING(place_row, key.object) },
	{ "kernel", COL_BOOL(place_row, frame.kernel) },
	{},
};

const struct column place_count_columns[] = {
	{ COL_GROUP(place_row, total, portion_columns), .position = 1 },
	{ COL_GROUP(place_row, total, state_columns), .position = 3 },
	{ "self", COL_INT(place_row, self.tally.samples) },
	{ COL_REAL(place_row, self_share), SHOWN(2, "self", 6, show_percent) },
	{ "self_", COL_GROUP(place_row, self.estimate, estimate_columns) },
	{ "self_", COL_GROUP(place_row, self, state_columns) },
	{},
};

int place_name_width(const struct screen *screen, enum grain grain,
		     const GPtrArray *places, u64 count)
{
	int width = 0;

	for (u32 i = 0; i < count; i++) {
		const struct place *place = places->pdata[i];
		g_autofree char *name = place_text(grain, place->frame);

		if (text_columns(name) <= screen->width / 3)
			width = MAX(width, text_columns(name));
	}
	return width;
}

struct place_row place_row_of(const struct table *table,
			      const struct usage *usage,
			      const struct place *place, int name_width)
{
	const struct profile *p = usage->profile;

	return (struct place_row){
		.key = place->key,
		.frame = *place->frame,
		.total = portion_of(p, &place->total, &usage->all),
		.self = portion_of(p, &place->self, &usage->all),
		.self_share = share_of(place->self.samples, usage->all.samples),
		.grain = usage->grain,
		.plumbing = table->format == FORMAT_TEXT &&
			    frame_is_plumbing(p, place->frame),
		.name_width = name_width,
	};
}

u64 table_add_places(struct table *table, const struct usage *usage,
		     const char *match, bool by_self, u64 limit)
{
	g_autoptr(GPtrArray) ranked = usage_ranked(usage, by_self);
	g_autoptr(GPtrArray) places = g_ptr_array_new();
	int width = 0;

	for (u32 i = 0; i < ranked->len; i++) {
		struct place *place = ranked->pdata[i];

		if (!match || pattern_matches_function(match, place->frame))
			g_ptr_array_add(places, place);
	}
	limit = MIN(limit, places->len);
	if (table->format == FORMAT_TEXT)
		width = place_name_width(table->screen, usage->grain, places,
					 limit);
	for (u32 i = 0; i < limit; i++) {
		struct place_row row =
			place_row_of(table, usage, places->pdata[i], width);

		table_add(table, &row);
	}
	return places->len;
}
