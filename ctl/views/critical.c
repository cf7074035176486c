// SPDX-License-Identifier: GPL-2.0
/* The critical view: what to fix first, and how much that could bring. */
#include <math.h>

#include "analysis/gains.h"
#include "output/frames.h"
#include "output/gain_text.h"
#include "output/phrases.h"
#include "output/place_table.h"
#include "output/root_text.h"
#include "profile/pattern.h"
#include "views/view.h"

#define MAX_NAMED_GROUPS 4
/* The longest name that Linux gives a thread, and a mark. */
#define ROOT_WIDTH 16

struct gain_row {
	const char *threads;
	const char *kind;
	char *name;
	const char *function;
	const char *object;
	const char *file;
	u64 line;
	const char *source;
	bool kernel;
	char *root;
	struct portion total;
	double speedup;
	double speedup_low;
	double speedup_high;
	u64 self;
	double self_share;
	u64 unknown;
	bool estimated;

	/* Only for the text. */
	struct place_row place;
	bool perhaps_more;
};

struct critical_report {
	struct report *report;
	const struct gains *gains;
	const char *threads; /* Whose path it is. */
	int name_width;
	bool marked; /* A row of the text has a "?"... */
	bool hedged; /* ...or a "+". */
};

static bool is_mostly_unknown(const struct gain_row *row)
{
	return 2 * row->unknown > row->total.tally.samples;
}

static void show_speedup(GString *line, const struct table_cell *cell)
{
	double speedup = *(const double *)cell->value;
	const struct gain_row *row = cell->row;
	int width = cell->column->width - 1;

	if (isnan(speedup))
		g_string_append_printf(line, "%*s", width, "any");
	else
		g_string_append_printf(line, "%*sx", width - 1,
				       word_speedup(speedup).text);
	g_string_append_c(line, row->perhaps_more ? '+' : ' ');
}

static void show_root(GString *line, const struct table_cell *cell)
{
	const struct gain_row *row = cell->row;
	g_autofree char *text =
		g_strconcat(row->root ?: (row->function ? "several" : ""),
			    is_mostly_unknown(row) ? "?" : "", NULL);
	g_autofree char *fitted = text_fit(text, -cell->column->width);

	g_string_append(line, fitted);
}

static void show_name(GString *line, const struct table_cell *cell)
{
	const struct gain_row *row = cell->row;

	if (row->function)
		append_place(line, &row->place);
	else
		g_string_append_printf(line, "[%s]", row->name);
}

static const struct column columns[] = {
	{ "threads", COL_STRING(gain_row, threads) },
	{ "kind", COL_STRING(gain_row, kind) },
	{ "name", COL_STRING(gain_row, name), SHOWN(5, NULL, 0, show_name) },
	{ "function", COL_STRING(gain_row, function) },
	{ "object", COL_STRING(gain_row, object) },
	{ "kernel", COL_BOOL(gain_row, kernel) },
	{ "file", COL_STRING(gain_row, file) },
	{ "line", COL_INT(gain_row, line) },
	{ "source", COL_STRING(gain_row, source) },
	{ "root", COL_STRING(gain_row, root),
	  SHOWN(4, "thread", -ROOT_WIDTH, show_root), .indent = 1 },
	{ COL_GROUP(gain_row, total, portion_columns), .position = 1 },
	{ "speedup", COL_REAL(gain_row, speedup),
	  SHOWN(2, "up to ", 6, show_speedup) },
	{ "speedup_low", COL_REAL(gain_row, speedup_low) },
	{ "speedup_high", COL_REAL(gain_row, speedup_high) },
	{ COL_GROUP(gain_row, total, state_columns) },
	{ "self", COL_INT(gain_row, self) },
	{ "self_share", COL_REAL(gain_row, self_share),
	  SHOWN(3, "self", 6, show_percent) },
	{ "unknown", COL_INT(gain_row, unknown) },
	{ "estimated", COL_BOOL(gain_row, estimated) },
	{},
};

static void describe_place(const struct critical_report *c,
			   const struct place *place, struct gain_row *row)
{
	const struct usage *usage = c->gains->usage;

	row->name = usage->grain == BY_LINE ? frame_brief(place->frame) :
					      g_strdup(place->key.name);
	row->function = place->key.name;
	row->object = place->key.object;
	row->kernel = place->frame->kernel;
	row->file = place->key.file;
	row->line = place->key.line;
	row->source = usage->grain == BY_LINE ? place->frame->source : "";
	row->place = place_row_of(&c->report->table, usage, place, c->name_width);
}

static void add_row(struct critical_report *c, const struct gain *gain)
{
	const struct profile *p = c->report->profile;
	const struct gains *gains = c->gains;
	enum root_kind kind = gain->root.kind;
	bool on_path = root_is_on_path(kind);
	struct estimate none = { NAN, NAN, NAN };
	struct estimate share = on_path ? gains_estimate(gains, &gain->total) :
					  none;
	/* Neither an unknown root nor a deadlock is a cost that a fix removes. */
	struct estimate removed = kind < ROOT_DEADLOCK ? share : none;
	struct gain_doubt doubt = gains_doubt(gains, gain);
	struct gain_row row = {
		.threads = c->threads,
		.kind = root_kind_names[kind],
		.root = gain_threads_text(gain),
		.total = portion_of(p, &gain->total, &gains->path),
		.speedup = speedup_without(removed.share),
		.speedup_low = speedup_without(removed.low),
		.speedup_high = speedup_without(removed.high + doubt.unknown +
						doubt.stages),
		.perhaps_more = doubt.matters &&
				!isnan(speedup_without(removed.share)),
		.self = gain->self,
		.self_share =
			on_path ? share_of(gain->self, gains->path.samples) : NAN,
		.unknown = gain->unknown,
		.estimated = gains->draws,
	};

	row.total.estimate = share;
	if (gain->place)
		describe_place(c, gain->place, &row);
	else
		row.name = root_text(p, &gain->root);
	c->hedged |= row.perhaps_more;
	c->marked |= is_mostly_unknown(&row);
	table_add(&c->report->table, &row);
	g_free(row.root);
	g_free(row.name);
}

/* What the text says at its foot, CSV and JSON have as their last three rows. */
static void add_remainders(struct critical_report *c)
{
	for (enum root_kind kind = ROOT_UNKNOWN; kind < NR_ROOT_KINDS; kind++) {
		const struct tally *tally = &c->gains->kinds[kind];
		struct gain gain = {
			.root.kind = kind,
			.total = *tally,
			.self = tally->samples,
			.unknown = kind == ROOT_UNKNOWN ? tally->samples : 0,
		};

		add_row(c, &gain);
	}
}

static bool is_wanted(const struct report *r, const struct gains *gains,
		      const struct gain *gain)
{
	if (share_of(gain->total.samples, gains->path.samples) < r->min_share)
		return false;
	if (r->match)
		return gain->place &&
		       pattern_matches_function(r->match, gain->place->frame);
	return gain->telling;
}

static void write_table(struct critical_report *c)
{
	struct report *r = c->report;
	g_autoptr(GPtrArray) wanted = g_ptr_array_new();
	g_autoptr(GPtrArray) places = g_ptr_array_new();

	for (u32 i = 0; i < c->gains->ranked->len; i++) {
		const struct gain *gain = gain_at(c->gains, i);

		if (!is_wanted(r, c->gains, gain))
			continue;
		if (gain->place && wanted->len < r->limit)
			g_ptr_array_add(places, (void *)gain->place);
		g_ptr_array_add(wanted, (void *)gain);
	}
	c->name_width =
		place_name_width(&r->screen, r->grain, places, places->len);

	r->table.title = r->grain == BY_LINE ? "line" : "function";
	table_begin(&r->table, "critical", columns);
	for (u32 i = 0; i < MIN(wanted->len, r->limit); i++)
		add_row(c, wanted->pdata[i]);
	if (!report_is_text(r))
		add_remainders(c);
	table_end(&r->table);
	report_more(r, r->limit, wanted->len);
}

static void print_unknown(const struct critical_report *c)
{
	const struct gains *gains = c->gains;
	const struct tally *unknown = &gains->kinds[ROOT_UNKNOWN];
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "No known root: %s of the path",
			unknown->samples ?
				word_estimate(gains_estimate(gains, unknown)).text :
				"none");
	if (unknown->samples)
		g_string_append_printf(
			text,
			", which counts at the last line known to wait%s, and may belong to any other",
			c->marked ? " (marked ?)" : "");
	if (gains->unsampled)
		g_string_append_printf(
			text, ". \"%s\" was waited for while it was not sampled",
			profile_string(c->report->profile, gains->unsampled));
	screen_wrap(&c->report->screen, 0, "%s.", text->str);
}

static bool picks_samples(const struct filter *filter)
{
	return filter->states || filter->include || filter->exclude;
}

static void print_foot(const struct critical_report *c)
{
	const struct gains *gains = c->gains;
	struct screen *screen = &c->report->screen;
	u64 idle = gains->kinds[ROOT_IDLE].samples;
	u64 lost = gains->kinds[ROOT_LOST].samples;
	u64 all = gains->path.samples + idle + lost;

	screen_gap(screen);
	if (gains->path.samples)
		print_unknown(c);
	if (idle)
		screen_wrap(screen, 0,
			    "Left out: the %s of their time in which these threads wait for work.",
			    word_percent(share_of(idle, all)).text);
	if (lost)
		screen_wrap(screen, 0, "Left out: %s lost sample%s (%s).",
			    word_number(lost).text, plural(lost),
			    word_percent(share_of(lost, all)).text);
	if (gains->draws)
		screen_wrap(screen, 0,
			    "Estimated from %s of the waiting samples, drawn at random.",
			    word_number(gains->draws).text);
	if (gains->path.samples)
		screen_wrap(screen, 0,
			    DIM
			    "\"Up to\" is how much faster %s would go if that row took no time, and no other bottleneck took over.",
			    picks_samples(&c->report->filter) ?
				    "the selected samples alone" :
				    "these threads");
	if (c->hedged)
		screen_wrap(screen, 0,
			    DIM
			    "With a + it may be more: time with no known root, or in later stages of a pipeline, could go with it.");
}

/* Shares of all threads together would predict nothing, as they do different jobs. */
static const struct group *default_group(const struct waits *waits)
{
	struct verdict *verdict __destroy(verdict) = verdict_create(waits);
	const GPtrArray *ranked = waits->groups->ranked;

	if (verdict->nr_findings)
		return verdict->findings[0].group;
	return ranked->len ? ranked->pdata[0] : NULL;
}

/* "cashier x4, pricer". */
static char *threads_text(const struct groups *groups, const struct group *only)
{
	const GPtrArray *ranked = groups->ranked;
	g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);

	if (only)
		return group_text(only);
	for (u32 i = 0; i < MIN(ranked->len, MAX_NAMED_GROUPS); i++)
		g_ptr_array_add(shown, group_text(ranked->pdata[i]));
	return list_text(shown, ranked->len, ", ");
}

static void print_heading(const struct critical_report *c, const char *aside)
{
	struct report *r = c->report;
	u64 samples = c->gains->path.samples;

	screen_wrap(&r->screen, 0,
		    BOLD
		    "Critical path of %s" PLAIN
		    ": %s sample%s, each wait replaced by what its root was doing.%s",
		    c->threads, word_number(samples).text, plural(samples),
		    aside);
	screen_gap(&r->screen);
}

static void write_path(struct report *r, struct groups *groups,
		       const struct group *only)
{
	struct gains *gains __destroy(gains) =
		gains_create(groups, only, r->grain);
	g_autofree char *threads = threads_text(groups, only);
	struct critical_report c = { r, gains, .threads = threads };
	bool in_words = report_is_text(r) && groups->ranked->len;
	const char *aside = "";

	if (groups->ranked->len > 1)
		aside = only ? " --thread chooses other threads." :
			       " These groups are taken together, which hides how much each would gain.";
	if (r->by_self)
		gains_rank_by_self(gains);
	if (in_words)
		print_heading(&c, aside);
	write_table(&c);
	if (in_words)
		print_foot(&c);
}

static bool write_critical(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct groups *groups __destroy(groups) = NULL;
	struct waits *waits __destroy(waits) = NULL;

	if (r->filter.threads || r->filter.main_thread) {
		groups = groups_create(r->sel);
		write_path(r, groups, NULL);
	} else {
		waits = waits_create(r->sel);
		write_path(r, waits->groups, default_group(waits));
	}
	return true;
}

const struct view critical_view = {
	.name = "critical",
	.write = write_critical,
	.text_limit = 20,
	.data_limit = NO_LIMIT,
	.options = TAKES_MATCH | TAKES_SELF | TAKES_MIN_SHARE | TAKES_BY,
};
