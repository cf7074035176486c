// SPDX-License-Identifier: GPL-2.0
/* The output of sampctl diff: what changed between two recordings. */
#include "views/diff.h"

#include "analysis/groups.h"
#include "profile/timeline.h"

const char *const compared_names[NR_COMPARED] = {
	[COMPARE_FUNCTIONS] = "functions",
	[COMPARE_LINES] = "lines",
	[COMPARE_WAITS] = "waits",
};

struct diff_row {
	const char *by;
	struct change change;
};

static const char *style_of(const struct difference *d)
{
	if (d->noise)
		return DIM;
	return d->delta > 0 ? RED : GREEN;
}

static void show_seconds(GString *line, const struct table_cell *cell)
{
	g_string_append_printf(line, "%*.2f", cell->column->width,
			       *(const double *)cell->value);
}

static void show_delta_seconds(GString *line, const struct table_cell *cell)
{
	const struct diff_row *row = cell->row;
	const struct difference *d = &row->change.seconds;

	g_string_append_printf(line, "%s%+8.2f%c" PLAIN, style_of(d), d->delta,
			       d->noise ? '~' : ' ');
}

static void show_delta_share(GString *line, const struct table_cell *cell)
{
	const struct diff_row *row = cell->row;
	const struct difference *d = &row->change.share;

	g_string_append_printf(line, "%s%+6.1f%c" PLAIN, style_of(d),
			       100 * d->delta, d->noise ? '~' : ' ');
}

static const struct column columns[] = {
	{ "by", COL_STRING(diff_row, by) },
	{ "name", COL_STRING(diff_row, change.name),
	  SHOWN(7, NULL, 0, show_string) },
	{ "before_samples", COL_INT(diff_row, change.tallies[BEFORE].samples) },
	{ "after_samples", COL_INT(diff_row, change.tallies[AFTER].samples) },
	{ "before_seconds", COL_REAL(diff_row, change.seconds.values[BEFORE]),
	  SHOWN(1, "before", 7, show_seconds) },
	{ "after_seconds", COL_REAL(diff_row, change.seconds.values[AFTER]),
	  SHOWN(2, "after", 7, show_seconds) },
	{ "delta_seconds", COL_REAL(diff_row, change.seconds.delta),
	  SHOWN(3, "seconds ", 9, show_delta_seconds) },
	{ "seconds_noise", COL_BOOL(diff_row, change.seconds.noise) },
	{ "before_share", COL_REAL(diff_row, change.share.values[BEFORE]),
	  SHOWN(4, "before", 6, show_percent) },
	{ "after_share", COL_REAL(diff_row, change.share.values[AFTER]),
	  SHOWN(5, "after", 6, show_percent) },
	{ "delta_share", COL_REAL(diff_row, change.share.delta),
	  SHOWN(6, "points ", 7, show_delta_share) },
	{ "share_noise", COL_BOOL(diff_row, change.share.noise) },
	{},
};

static void print_side(struct report *r, const char *label,
		       const struct selection *sel)
{
	struct groups *groups __destroy(groups) = groups_create(sel);
	const struct profile *p = sel->profile;
	u64 lost = groups->all.states[STATE_LOST];

	screen_wrap(&r->screen, 0,
		    BOLD
		    "%-6s" PLAIN
		    "  %.2f s at %u Hz  %s thread%s  %.2f s of their time  %s samples, %s lost",
		    label,
		    samples_seconds(p, recorded_ticks(p, sel->first_tick,
						      sel->end_tick)),
		    p->session.hz, word_number(groups->nr_threads).text,
		    plural(groups->nr_threads),
		    samples_seconds(p, groups->all.samples),
		    word_number(groups->all.samples - lost).text,
		    word_number(lost).text);
}

/* In the text each section is a table. In CSV and JSON all share one. */
static void write_section(struct report *r,
			  const struct selection *const sides[NR_SIDES],
			  enum compared what)
{
	g_autoptr(GPtrArray) changes = compare(sides, what);
	g_autofree char *title = g_ascii_strup(compared_names[what], -1);

	if (report_is_text(r)) {
		screen_gap(&r->screen);
		r->table.title = title;
		table_begin(&r->table, "diff", columns);
	}
	for (u32 i = 0; i < MIN(changes->len, r->limit); i++) {
		const struct change *change = changes->pdata[i];
		struct diff_row row = { compared_names[what], *change };

		table_add(&r->table, &row);
	}
	if (report_is_text(r))
		table_end(&r->table);
	report_more(r, r->limit, changes->len);
}

void view_diff(struct report *r, const struct selection *const sides[NR_SIDES],
	       u32 sections)
{
	if (report_is_text(r)) {
		print_side(r, "Before", sides[BEFORE]);
		print_side(r, "After", sides[AFTER]);
	} else {
		table_begin(&r->table, "diff", columns);
	}
	for (int what = 0; what < NR_COMPARED; what++) {
		if (sections & (1U << what))
			write_section(r, sides, what);
	}
	if (report_is_text(r)) {
		screen_gap(&r->screen);
		screen_wrap(&r->screen, 0,
			    "~ marks a difference that is within sampling noise (95%%).");
	} else {
		table_end(&r->table);
	}
}
