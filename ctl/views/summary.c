// SPDX-License-Identifier: GPL-2.0
/* The summary view: the verdict, threads, waits and lines on one screen. */
#include "views/summary.h"

#include <string.h>

#include "analysis/hot_lines.h"
#include "output/caveats.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "output/sentences.h"
#include "output/wait_chain.h"
#include "output/wait_tables.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/view.h"

/* These limits keep the text to one screen. */
#define MAX_GROUPS 8
#define MIN_IDLE_GROUPS 3
#define MAX_WAITS 5
#define WAIT_LINES 12 /* No further wait is begun after this many. */
#define MAX_CAVEATS 8
#define MAX_SYMBOL_NOTES 3
#define MIN_WAIT_SHARE 0.01
#define MIN_STARTUP_NS (10 * NSEC_PER_MSEC)

struct summary {
	struct screen screen;
	const struct profile *profile;
	struct groups *groups;
	struct waits *waits;
	struct verdict *verdict;
};

/* What the sampler costs, apart from what it spends once on loading symbols. */
struct cost {
	double steady; /* In CPUs. */
	u64 startup_ns;
};

static u64 cost_ns(const struct clock_record *clock)
{
	return clock->module_cost_ns + clock->tool_cost_ns;
}

/* The steady cost is that of the last half of the session, or a little more. */
static struct cost cost_of(const struct profile *p)
{
	const struct clock_record *end = &p->clock;
	const struct clock_record *from =
		&p->checkpoints[p->checkpoints[1].time_ns <= end->time_ns / 2];
	u64 since = cost_ns(end) - MIN(cost_ns(from), cost_ns(end));
	double steady = MIN(share_of(since, end->time_ns - from->time_ns),
			    share_of(cost_ns(end), end->time_ns));
	u64 usual = (u64)(steady * (double)end->time_ns);

	return (struct cost){ steady, cost_ns(end) - MIN(usual, cost_ns(end)) };
}

static void print_heading(struct summary *s)
{
	const struct profile *p = s->profile;
	const struct selection *sel = s->groups->sel;
	const struct tally *all = &s->groups->all;
	u64 samples = all->samples - all->states[STATE_LOST];
	struct cost cost = cost_of(p);
	g_autofree char *targets = targets_text(p);
	g_autofree char *startup = NULL;

	if (cost.startup_ns >= MIN_STARTUP_NS)
		startup = g_strdup_printf(", after %s to start",
					  word_duration(cost.startup_ns).text);
	screen_wrap(&s->screen, 0,
		    BOLD
		    "%s" PLAIN
		    "  %.1f s at %u Hz  %s thread%s  %s sample%s%s, %s lost  sampler cost %.1f%% of a CPU%s",
		    targets, samples_seconds(p, s->verdict->ticks),
		    p->session.hz, word_number(s->groups->nr_threads).text,
		    plural(s->groups->nr_threads), word_number(samples).text,
		    plural(samples), sel->filtered ? " (filtered)" : "",
		    word_number(all->states[STATE_LOST]).text,
		    100 * cost.steady, startup ?: "");
}

static void print_verdict(struct summary *s)
{
	g_autoptr(GPtrArray) sentences = verdict_sentences(s->verdict);

	for (u32 i = 0; i < sentences->len; i++) {
		g_autofree char *text = sentence_styled(sentences->pdata[i]);

		screen_wrap(&s->screen, 0, "%s", text);
	}
}

static void print_hint(struct summary *s)
{
	g_autofree char *hint = verdict_hint(s->verdict);

	if (hint)
		screen_wrap(&s->screen, 0, BOLD "Next" PLAIN ": %s.", hint);
}

static bool has_column(const struct summary *s, enum state state)
{
	return state <= STATE_UNINTERRUPTIBLE || s->groups->all.states[state];
}

static const struct wait *main_wait(const struct summary *s,
				    const struct group *group)
{
	const struct wait *most = NULL;

	for (u32 i = 0; i < s->waits->ranked->len; i++) {
		const struct wait *wait = s->waits->ranked->pdata[i];

		if (wait->group == group &&
		    (!most || wait->tally.samples > most->tally.samples))
			most = wait;
	}
	return most;
}

/* Whatever such a group waits for, it is in the way and must not be called idle. */
static bool holds_wanted_lock(const struct summary *s, const struct group *group)
{
	for (u32 i = 0; i < s->waits->ranked->len; i++) {
		const struct wait *wait = s->waits->ranked->pdata[i];

		for (const struct link *link = wait->blame.next; link;
		     link = link_onward(link)) {
			if (link->key.relation == RELATION_HELD &&
			    !memcmp(&link->key.role, &group->key.role,
				    sizeof(struct role)))
				return true;
		}
	}
	return false;
}

static void print_group(struct summary *s, const struct group *group, int width)
{
	g_autofree char *label = group_text(group);
	g_autofree char *cell = text_fit(label, width);
	g_autoptr(GString) line = g_string_new(cell);
	const struct wait *wait = main_wait(s, group);

	/* Only an idle group's stack is shown here: others are under WAITS. */
	if (wait && judgement_is_calm(wait->judgement) && group_never_ran(group)) {
		g_autofree char *stack =
			stack_brief(s->profile, wait->key.site,
				    s->screen.width - width - 13);

		screen_line(&s->screen, "%s  " DIM "never ran: %s", cell, stack);
		return;
	}
	for (int state = 0; state < NR_STATES; state++) {
		double share = share_of(group->tally.states[state],
					group->tally.samples);

		if (has_column(s, state))
			g_string_append_printf(line, "  %s%*s" PLAIN,
					       share > 0 ? state_style(state) :
							   DIM,
					       (int)strlen(state_names[state]),
					       word_percent(share).text);
	}
	if (group_never_ran(group))
		g_string_append(line, "  never ran");
	else if (group->key.idle && !holds_wanted_lock(s, group))
		g_string_append(line, DIM "  idle");
	screen_line(&s->screen, "%s", line->str);
}

/* The busiest groups, with some room kept for idle ones. */
static GPtrArray *choose_groups(const GPtrArray *ranked)
{
	GPtrArray *chosen = g_ptr_array_new();
	u32 busy = 0, room;

	while (busy < ranked->len &&
	       !((struct group *)ranked->pdata[busy])->key.idle)
		busy++;
	room = MAX_GROUPS - MIN(ranked->len - busy, MIN_IDLE_GROUPS);
	for (u32 i = 0; i < ranked->len && chosen->len < MAX_GROUPS; i++) {
		if (i < room || i >= busy)
			g_ptr_array_add(chosen, ranked->pdata[i]);
	}
	return chosen;
}

static void print_threads(struct summary *s)
{
	const GPtrArray *ranked = s->groups->ranked;
	g_autoptr(GPtrArray) chosen = choose_groups(ranked);
	g_autoptr(GString) heading = g_string_new(NULL);
	int width = (int)strlen("THREADS");

	for (u32 i = 0; i < chosen->len; i++) {
		g_autofree char *label = group_text(chosen->pdata[i]);

		width = MAX(width, MIN(text_columns(label), s->screen.width / 3));
	}
	for (int state = 0; state < NR_STATES; state++) {
		if (has_column(s, state))
			g_string_append_printf(heading, "  %s",
					       state_names[state]);
	}
	screen_gap(&s->screen);
	screen_line(&s->screen, BOLD "%-*s" PLAIN "%s", width, "THREADS",
		    heading->str);
	for (u32 i = 0; i < chosen->len; i++)
		print_group(s, chosen->pdata[i], width);
	if (chosen->len < ranked->len)
		screen_line(&s->screen,
			    DIM "... and %s more: report --view threads",
			    word_number(ranked->len - chosen->len).text);
}

static bool is_worth_showing(const struct summary *s, const struct wait *wait)
{
	const struct group *group = wait->group;
	const struct group *busiest = s->groups->ranked->pdata[0];

	if (share_of(wait->tally.samples, group->tally.samples) < MIN_WAIT_SHARE)
		return false;
	if (!wait->idle)
		return true;
	/* Idle waits matter only where they interrupt work, or are all there is. */
	if (busiest->key.idle)
		return !group_never_ran(group);
	return !group->key.idle;
}

/* The waits that the verdict speaks of are shown, whatever their rank. */
static void print_waits(struct summary *s)
{
	const GPtrArray *ranked = s->waits->ranked;
	u32 start = s->screen.nr_lines, shown = 0, hidden = 0;

	for (u32 i = 0; i < ranked->len; i++) {
		const struct wait *wait = ranked->pdata[i];
		bool named = g_ptr_array_find(s->verdict->told, wait, NULL);

		if (!named && !is_worth_showing(s, wait))
			continue;
		if (!named && (shown >= MAX_WAITS ||
			       s->screen.nr_lines - start > WAIT_LINES)) {
			hidden++;
			continue;
		}
		if (!shown) {
			screen_gap(&s->screen);
			screen_line(&s->screen, BOLD "WAITS");
		}
		print_wait(&s->screen, s->profile, wait, ++shown, false);
	}
	if (hidden)
		screen_line(&s->screen,
			    DIM "... and %s more: report --view waits",
			    word_number(hidden).text);
}

static void print_lines(struct summary *s)
{
	g_autoptr(GArray) lines = hot_lines(s->groups);
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	int label_width = 0, width = 0;

	for (u32 i = 0; i < lines->len; i++) {
		const char *label =
			g_array_index(lines, struct hot_line, i).group->label;

		label_width = MAX(label_width, text_columns(label));
	}
	for (u32 i = 0; i < lines->len; i++) {
		const struct hot_line *line =
			&g_array_index(lines, struct hot_line, i);
		struct word share = word_estimate(
			tally_estimate(&line->tally, &line->group->tally));
		g_autofree char *cell = text_fit(share.text, 8);
		g_autofree char *label =
			text_fit(line->group->label, label_width);
		g_autofree char *place = frame_brief(line->frame);

		g_ptr_array_add(cells, g_strdup_printf("%s of %s  " BOLD
						       "%s" PLAIN "%s",
						       cell, label, place,
						       line->tally.samples == 1 ?
							       " (one sample)" :
							       ""));
		width = MAX(width, text_columns(cells->pdata[i]));
	}
	if (lines->len) {
		screen_gap(&s->screen);
		screen_line(&s->screen, BOLD "LINES");
	}
	for (u32 i = 0; i < lines->len; i++) {
		g_autofree char *cell = text_fit(cells->pdata[i], width);

		screen_line(&s->screen, "%s  %s", cell,
			    g_array_index(lines, struct hot_line, i).frame->source);
	}
}

static void print_caveats(struct summary *s)
{
	g_autoptr(GPtrArray) caveats = caveats_of(s->groups, MAX_SYMBOL_NOTES);
	g_autofree char *quality = stack_quality_text(s->groups);

	screen_gap(&s->screen);
	screen_wrap(&s->screen, 0, "%s", quality);
	for (u32 i = 0; i < MIN(caveats->len, MAX_CAVEATS); i++)
		screen_wrap(&s->screen, 0, "%s", (char *)caveats->pdata[i]);
	if (caveats->len > MAX_CAVEATS)
		screen_line(&s->screen,
			    DIM "... and %u more: report --format json",
			    caveats->len - MAX_CAVEATS);
}

void summary_show(const struct screen *screen, const struct selection *sel)
{
	struct waits *waits __destroy(waits) = waits_create(sel);
	struct verdict *verdict __destroy(verdict) = verdict_create(waits);
	struct summary summary = {
		.screen = *screen,
		.profile = sel->profile,
		.groups = waits->groups,
		.waits = waits,
		.verdict = verdict,
	};

	print_heading(&summary);
	screen_gap(&summary.screen);
	print_verdict(&summary);
	if (waits->groups->ranked->len) {
		print_threads(&summary);
		print_waits(&summary);
		print_lines(&summary);
	}
	print_caveats(&summary);
	print_hint(&summary);
}

void summary_print(FILE *file, const struct selection *sel)
{
	struct screen screen;

	screen_init(&screen, file);
	summary_show(&screen, sel);
}

/* The rest is the summary as CSV and JSON. */

static const char *const ending_names[] = {
	[ENDING_WHOLE] = "whole",
	[ENDING_CUT] = "cut",
	[ENDING_DAMAGED] = "damaged",
};

/* One row, which is all of the CSV and the top level of the JSON. */
struct totals_row {
	struct session_record session;
	struct clock_record clock;
	u64 ticks;
	double seconds;
	u32 threads;
	u64 samples;
	u64 lost;
	double paused_seconds;
	double module_cost_seconds;
	double tool_cost_seconds;
	u64 start_time;
	const char *ending;
	const char *verdict;
	const char *headline;
	const char *hint;
	double steady_cost;
	double startup_cost_seconds;
	double true_hz;
};

static const struct column totals_columns[] = {
	{ "hz", COL_INT(totals_row, session.hz) },
	{ "ticks", COL_INT(totals_row, ticks) },
	{ "seconds", COL_REAL(totals_row, seconds) },
	{ "threads", COL_INT(totals_row, threads) },
	{ "samples", COL_INT(totals_row, samples) },
	{ "lost", COL_INT(totals_row, lost) },
	{ "late_ticks", COL_INT(totals_row, clock.late_ticks) },
	{ "shed_ticks", COL_INT(totals_row, clock.shed_ticks) },
	{ "dropped_captures", COL_INT(totals_row, clock.dropped_captures) },
	{ "missed_threads", COL_INT(totals_row, clock.missed_threads) },
	{ "paused_seconds", COL_REAL(totals_row, paused_seconds) },
	{ "module_cost_seconds", COL_REAL(totals_row, module_cost_seconds) },
	{ "tool_cost_seconds", COL_REAL(totals_row, tool_cost_seconds) },
	{ "start_time", COL_INT(totals_row, start_time) },
	{ "kernel_release", COL_STRING(totals_row, session.kernel_release) },
	{ "arch", COL_STRING(totals_row, session.arch) },
	{ "ending", COL_STRING(totals_row, ending) },
	{ "verdict", COL_STRING(totals_row, verdict) },
	{ "headline", COL_STRING(totals_row, headline) },
	{ "hint", COL_STRING(totals_row, hint) },
	{ "steady_cost", COL_REAL(totals_row, steady_cost) },
	{ "startup_cost_seconds", COL_REAL(totals_row, startup_cost_seconds) },
	{ "true_hz", COL_REAL(totals_row, true_hz) },
	{},
};

static void totals_table(struct table *table, const struct groups *groups,
			 const struct verdict *verdict)
{
	const struct profile *p = groups->sel->profile;
	const struct clock_record *clock = &p->clock;
	u64 ticks = recorded_ticks(p, groups->sel->first_tick,
				   groups->sel->end_tick);
	u64 lost = groups->all.states[STATE_LOST];
	g_autoptr(GPtrArray) sentences = verdict_sentences(verdict);
	g_autofree char *hint = verdict_hint(verdict);
	struct cost cost = cost_of(p);
	struct totals_row row = {
		.session = p->session,
		.clock = *clock,
		.ticks = ticks,
		.seconds = samples_seconds(p, ticks),
		.threads = groups->nr_threads,
		.samples = groups->all.samples - lost,
		.lost = lost,
		.true_hz = true_hz(p),
		.paused_seconds = ns_seconds((s64)clock->paused_ns),
		.module_cost_seconds = ns_seconds((s64)clock->module_cost_ns),
		.tool_cost_seconds = ns_seconds((s64)clock->tool_cost_ns),
		.start_time = p->session.start_realtime_ns / NSEC_PER_SEC,
		.ending = ending_names[p->ending],
		.verdict = verdict_names[verdict->kind],
		.headline = sentences->pdata[0],
		.hint = hint,
		.steady_cost = cost.steady,
		.startup_cost_seconds = ns_seconds((s64)cost.startup_ns),
	};

	table_begin(table, "summary", totals_columns);
	table_add(table, &row);
	table_end(table);
}

struct group_row {
	struct group group;
	struct portion total;
	u64 samples;
	bool idle;
	bool never_ran;
};

static const struct column group_columns[] = {
	{ "name", COL_STRING(group_row, group.label) },
	{ "nr_threads", COL_INT(group_row, group.nr_threads) },
	{ "samples", COL_INT(group_row, samples) },
	{ "lost", COL_INT(group_row, group.tally.states[STATE_LOST]) },
	{ COL_GROUP(group_row, total, state_columns) },
	{ "idle", COL_BOOL(group_row, idle) },
	{ "never_ran", COL_BOOL(group_row, never_ran) },
	{},
};

static void groups_table(struct table *table, const struct groups *groups)
{
	table_begin(table, "groups", group_columns);
	for (u32 i = 0; i < groups->ranked->len; i++) {
		const struct group *group = groups->ranked->pdata[i];
		const struct tally *tally = &group->tally;
		struct group_row row = {
			.group = *group,
			.total = portion_of(table->profile, tally, tally),
			.samples = tally->samples - tally->states[STATE_LOST],
			.idle = group->key.idle,
			.never_ran = group_never_ran(group),
		};

		table_add(table, &row);
	}
	table_end(table);
}

struct hot_line_row {
	const char *threads;
	struct frame frame;
	struct portion total;
};

static const struct column hot_line_columns[] = {
	{ "threads", COL_STRING(hot_line_row, threads) },
	{ "function", COL_STRING(hot_line_row, frame.name) },
	{ "file", COL_STRING(hot_line_row, frame.file) },
	{ "line", COL_INT(hot_line_row, frame.line) },
	{ "source", COL_STRING(hot_line_row, frame.source) },
	{ "samples", COL_INT(hot_line_row, total.tally.samples) },
	{ COL_GROUP(hot_line_row, total.estimate, estimate_columns) },
	{},
};

static void lines_table(struct table *table, struct groups *groups)
{
	g_autoptr(GArray) lines = hot_lines(groups);

	table_begin(table, "lines", hot_line_columns);
	for (u32 i = 0; i < lines->len; i++) {
		const struct hot_line *line =
			&g_array_index(lines, struct hot_line, i);
		struct hot_line_row row = {
			.threads = line->group->label,
			.frame = *line->frame,
			.total = portion_of(table->profile, &line->tally,
					    &line->group->tally),
		};

		table_add(table, &row);
	}
	table_end(table);
}

static json_t *add_list(json_t *summary, const char *key)
{
	json_t *list = json_array();

	json_object_set_new(summary, key, list);
	return list;
}

static struct table *into(struct table *table, json_t *summary, const char *key)
{
	table->list = add_list(summary, key);
	return table;
}

static void add_texts(json_t *list, const GPtrArray *texts)
{
	for (u32 i = 0; i < texts->len; i++)
		json_array_append_new(list, json_string(texts->pdata[i]));
}

static void add_counts(json_t *summary, const struct groups *groups)
{
	json_t *states = json_object(), *stacks = json_object();
	const u64 *qualities = groups->qualities;

	for (int state = 0; state < STATE_LOST; state++)
		json_object_set_new(states, state_names[state],
				    json_integer((s64)groups->all.states[state]));
	for (int quality = 0; quality < NR_STACK_QUALITIES; quality++) {
		u64 count = qualities[quality];

		if (quality == STACK_TRUNCATED)
			count += qualities[STACK_CAPPED];
		json_object_set_new(stacks, quality_names[quality],
				    json_integer((s64)count));
	}
	json_object_set_new(summary, "states", states);
	json_object_set_new(summary, "stacks", stacks);
}

static void add_session(json_t *summary, const struct profile *p)
{
	json_t *targets = add_list(summary, "targets");
	json_t *gaps = add_list(summary, "gaps");
	json_t *triggers = add_list(summary, "triggers");

	for (u32 i = 0; i < p->targets->len; i++) {
		const struct target_record *target =
			&g_array_index(p->targets, struct target_record, i);

		json_array_append_new(targets,
				      json_pack("{sIss}", "tgid",
						(u64)target->tgid, "name",
						thread_label(p, target->name)));
	}
	for (u32 i = 0; i < p->gaps->len; i++) {
		const struct gap_record *gap =
			&g_array_index(p->gaps, struct gap_record, i);

		json_array_append_new(
			gaps,
			json_pack("{sIsIsf}", "tick", gap->tick, "count",
				  gap->count, "time",
				  ns_seconds((s64)tick_time_ns(p, gap->tick))));
	}
	for (u32 i = 0; i < p->triggers->len; i++) {
		const struct trigger_record *t =
			&g_array_index(p->triggers, struct trigger_record, i);

		json_array_append_new(
			triggers,
			json_pack("{sIsf sIss}", "tick", t->tick, "time",
				  ns_seconds((s64)tick_time_ns(p, t->tick)), "tid",
				  (u64)profile_thread(p, t->thread)->tid, "name",
				  thread_label(p, thread_name_at(p, t->thread,
								 t->tick))));
	}
}

static void write_json(struct report *r, const struct waits *waits,
		       const struct verdict *verdict)
{
	json_t *summary = json_pack("{siss}", "version", REPORT_VERSION, "view",
				    "summary");
	g_autoptr(GPtrArray) caveats = caveats_of(waits->groups, UINT32_MAX);
	g_autoptr(GPtrArray) sentences = verdict_sentences(verdict);
	json_auto_t *totals = json_array();
	struct table table = {
		.format = FORMAT_JSON,
		.profile = r->profile,
		.list = totals,
	};

	totals_table(&table, waits->groups, verdict);
	json_object_update(summary, json_array_get(totals, 0));
	add_texts(add_list(summary, "findings"), sentences);
	add_counts(summary, waits->groups);
	add_session(summary, r->profile);
	add_texts(add_list(summary, "notes"), caveats);
	groups_table(into(&table, summary, "groups"), waits->groups);
	lines_table(into(&table, summary, "lines"), waits->groups);
	waits_table(into(&table, summary, "waits"), waits, r->limit);
	chains_table(into(&table, summary, "chains"), waits, r->limit);
	json_print(r->screen.file, summary);
}

static bool write_summary(struct report *r, GError **err G_GNUC_UNUSED)
{
	struct waits *waits __destroy(waits) = NULL;
	struct verdict *verdict __destroy(verdict) = NULL;

	if (report_is_text(r)) {
		summary_show(&r->screen, r->sel);
		return true;
	}
	waits = waits_create(r->sel);
	verdict = verdict_create(waits);
	if (r->table.format == FORMAT_CSV)
		totals_table(&r->table, waits->groups, verdict);
	else
		write_json(r, waits, verdict);
	return true;
}

const struct view summary_view = {
	.name = "summary",
	.write = write_summary,
	.data_limit = 20,
};
