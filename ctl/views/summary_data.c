// SPDX-License-Identifier: GPL-2.0
/* The summary view as CSV and JSON. */
#include "analysis/cost.h"
#include "analysis/hot_lines.h"
#include "output/cause_table.h"
#include "output/caveats.h"
#include "output/gain_text.h"
#include "output/hint.h"
#include "output/sentences.h"
#include "output/wait_tables.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/summary.h"
#include "views/view.h"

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
	const char *gain;
	u32 processes;
	struct interrupt_load interrupts;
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
	{ "gain", COL_STRING(totals_row, gain) },
	{ "processes", COL_INT(totals_row, processes) },
	{ "hardirq_cpus", COL_REAL(totals_row, interrupts.hardirq) },
	{ "softirq_cpus", COL_REAL(totals_row, interrupts.softirq) },
	{ "steal_cpus", COL_REAL(totals_row, interrupts.steal) },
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
	g_autofree char *gain = top_gain_text(verdict);
	struct cost cost = cost_of(p);
	struct totals_row row = {
		.session = p->session,
		.clock = *clock,
		.ticks = ticks,
		.seconds = samples_seconds(p, ticks),
		.threads = groups->nr_threads,
		.samples = groups->all.samples - lost,
		.lost = lost,
		.processes = groups->nr_processes,
		.interrupts = interrupt_load_of(groups->sel),
		.true_hz = true_hz(p),
		.paused_seconds = ns_seconds((s64)clock->paused_ns),
		.module_cost_seconds = ns_seconds((s64)clock->module_cost_ns),
		.tool_cost_seconds = ns_seconds((s64)clock->tool_cost_ns),
		.start_time = p->session.start_realtime_ns / NSEC_PER_SEC,
		.ending = ending_names[p->ending],
		.verdict = verdict_names[verdict->kind],
		.headline = sentences->pdata[0],
		.hint = hint,
		.gain = gain,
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
	s64 tgid;
};

static const struct column group_columns[] = {
	{ "name", COL_STRING(group_row, group.label) },
	{ "nr_threads", COL_INT(group_row, group.nr_threads) },
	{ "samples", COL_INT(group_row, samples) },
	{ "lost", COL_INT(group_row, group.tally.states[STATE_LOST]) },
	{ COL_GROUP(group_row, total, state_columns) },
	{ "idle", COL_BOOL(group_row, idle) },
	{ "never_ran", COL_BOOL(group_row, never_ran) },
	{ "process", COL_STRING(group_row, group.process_name) },
	{ "tgid", COL_TID(group_row, tgid) },
	{ "cgroup", COL_STRING(group_row, group.cgroup) },
	{ "kernel", COL_BOOL(group_row, group.kernel) },
	{ "softirq", COL_INT(group_row, group.softirq) },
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
			.tgid = group->process ?
					(s64)profile_process(table->profile,
							     group->process)
						->tgid :
					NO_TID,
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

static void lines_table(struct table *table, const struct verdict *verdict)
{
	g_autoptr(GArray) lines = hot_lines(verdict);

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
	json_auto_t *totals = json_array();
	struct table table = {
		.format = FORMAT_JSON,
		.profile = r->profile,
		.list = totals,
	};

	totals_table(&table, waits->groups, verdict);
	json_object_update(summary, json_array_get(totals, 0));
	verdict_add_json(summary, verdict);
	add_counts(summary, waits->groups);
	add_session(summary, r->profile);
	add_texts(add_list(summary, "notes"), caveats);
	groups_table(into(&table, summary, "groups"), waits->groups);
	lines_table(into(&table, summary, "lines"), verdict);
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
