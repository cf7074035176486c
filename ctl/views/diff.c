// SPDX-License-Identifier: GPL-2.0
#include "views/diff.h"

#include "analysis/groups.h"
#include "profile/timeline.h"

const char *const compared_names[NR_COMPARED] = {
	[COMPARE_FUNCTIONS] = "functions",
	[COMPARE_LINES] = "lines",
	[COMPARE_WAITS] = "waits",
};

static json_t *difference_cells(const struct difference *d)
{
	return cells("[fffb]", d->values[BEFORE], d->values[AFTER], d->delta,
		     d->noise);
}

static const char *style_of(const struct difference *d)
{
	if (d->noise)
		return DIM;
	return d->delta > 0 ? RED : GREEN;
}

static void write_change(struct report *r, enum compared what,
			 const struct change *change)
{
	const struct difference *seconds = &change->seconds,
				*share = &change->share;

	if (!report_is_text(r)) {
		table_add(&r->table,
			  json_pack("[ss II oo]", compared_names[what],
				    change->name, change->tallies[BEFORE].samples,
				    change->tallies[AFTER].samples,
				    difference_cells(seconds),
				    difference_cells(share)));
		return;
	}
	screen_line(&r->screen,
		    "%7.2f %7.2f %s%+8.2f%c" PLAIN
		    " %5.1f%% %5.1f%% %s%+6.1f%c" PLAIN " %s",
		    seconds->values[BEFORE], seconds->values[AFTER],
		    style_of(seconds), seconds->delta,
		    seconds->noise ? '~' : ' ', 100 * share->values[BEFORE],
		    100 * share->values[AFTER], style_of(share),
		    100 * share->delta, share->noise ? '~' : ' ', change->name);
}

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

static void write_section(struct report *r,
			  const struct selection *const sides[NR_SIDES],
			  enum compared what)
{
	g_autoptr(GPtrArray) changes = compare(sides, what);
	g_autofree char *title = g_ascii_strup(compared_names[what], -1);

	if (report_is_text(r)) {
		screen_gap(&r->screen);
		screen_line(&r->screen,
			    BOLD
			    " before   after  seconds  before  after points  %s",
			    title);
	}
	for (u32 i = 0; i < MIN(changes->len, r->limit); i++)
		write_change(r, what, changes->pdata[i]);
	if (report_is_text(r))
		report_more(r, r->limit, changes->len);
}

void view_diff(struct report *r, const struct selection *const sides[NR_SIDES],
	       u32 sections)
{
	if (report_is_text(r)) {
		print_side(r, "Before", sides[BEFORE]);
		print_side(r, "After", sides[AFTER]);
	} else {
		table_begin(&r->table, "diff",
			    "by name before_samples after_samples before_seconds "
			    "after_seconds delta_seconds seconds_noise before_share "
			    "after_share delta_share share_noise");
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
