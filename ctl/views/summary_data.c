// SPDX-License-Identifier: GPL-2.0
/* The summary for a program. */
#include "analysis/hot_lines.h"
#include "output/caveats.h"
#include "output/verdict.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/causes.h"
#include "views/summary.h"
#include "views/view.h"

static const char *const ending_names[] = {
	[ENDING_WHOLE] = "whole",
	[ENDING_CUT] = "cut",
	[ENDING_DAMAGED] = "damaged",
};

/* One row, which is all of the CSV and the top level of the JSON. */
static void totals_table(struct table *table, const struct groups *groups,
			 const struct verdict *verdict)
{
	const struct profile *p = groups->sel->profile;
	const struct clock_record *clock = &p->clock;
	u64 ticks = recorded_ticks(p, groups->sel->first_tick,
				   groups->sel->end_tick);
	u64 lost = groups->all.states[STATE_LOST];

	table_begin(table, "summary",
		    "hz ticks seconds threads samples lost late_ticks shed_ticks "
		    "dropped_captures missed_threads paused_seconds "
		    "module_cost_seconds tool_cost_seconds start_time "
		    "kernel_release arch ending verdict headline");
	table_add(table,
		  json_pack("[IIf III IIII ooo I ss sss]", (u64)p->session.hz,
			    ticks, samples_seconds(p, ticks),
			    (u64)groups->nr_threads, groups->all.samples - lost,
			    lost, clock->late_ticks, clock->shed_ticks,
			    clock->dropped_captures, clock->missed_threads,
			    json_seconds((s64)clock->paused_ns),
			    json_seconds((s64)clock->module_cost_ns),
			    json_seconds((s64)clock->tool_cost_ns),
			    p->session.start_realtime_ns / NSEC_PER_SEC,
			    p->session.kernel_release, p->session.arch,
			    ending_names[p->ending], verdict_names[verdict->kind],
			    verdict->sentences->pdata[0]));
	table_end(table);
}

static void groups_table(struct table *table, const struct groups *groups)
{
	table_begin(table, "groups",
		    "name nr_threads samples lost " STATE_FIELDS
		    " idle never_ran");
	for (u32 i = 0; i < groups->ranked->len; i++) {
		const struct group *group = groups->ranked->pdata[i];
		u64 lost = group->tally.states[STATE_LOST];

		table_add(table, json_pack("[sI II o bb]", group->label,
					   (u64)group->nr_threads,
					   group->tally.samples - lost, lost,
					   state_cells(&group->tally),
					   (int)group->key.idle,
					   group_never_ran(group)));
	}
	table_end(table);
}

static void lines_table(struct table *table, struct groups *groups)
{
	g_autoptr(GArray) lines = hot_lines(groups);

	table_begin(table, "lines",
		    "threads function file line source samples share low high");
	for (u32 i = 0; i < lines->len; i++) {
		const struct hot_line *line =
			&g_array_index(lines, struct hot_line, i);
		const struct frame *frame = line->frame;

		table_add(table,
			  json_pack("[s ssIs I o]", line->group->label,
				    frame->name, frame->file, (u64)frame->line,
				    frame->source, line->tally.samples,
				    estimate_cells(
					    tally_estimate(&line->tally,
							   &line->group->tally))));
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
						profile_string(p, target->name)));
	}
	for (u32 i = 0; i < p->gaps->len; i++) {
		const struct gap_record *gap =
			&g_array_index(p->gaps, struct gap_record, i);

		json_array_append_new(
			gaps,
			json_pack("{sIsIso}", "tick", gap->tick, "count",
				  gap->count, "time",
				  json_seconds((s64)tick_time_ns(p, gap->tick))));
	}
	for (u32 i = 0; i < p->triggers->len; i++) {
		const struct trigger_record *t =
			&g_array_index(p->triggers, struct trigger_record, i);

		json_array_append_new(
			triggers,
			json_pack("{sIso sIss}", "tick", t->tick, "time",
				  json_seconds((s64)tick_time_ns(p, t->tick)),
				  "tid", (u64)profile_thread(p, t->thread)->tid,
				  "name",
				  profile_string(p, thread_name_at(p, t->thread,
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
	struct table table = { .format = FORMAT_JSON, .list = totals };

	totals_table(&table, waits->groups, verdict);
	json_object_update(summary, json_array_get(totals, 0));
	add_texts(add_list(summary, "findings"), verdict->sentences);
	add_counts(summary, waits->groups);
	add_session(summary, r->profile);
	add_texts(add_list(summary, "notes"), caveats);
	groups_table(into(&table, summary, "groups"), waits->groups);
	lines_table(into(&table, summary, "lines"), waits->groups);
	waits_table(into(&table, summary, "waits"), waits, r->limit);
	chains_table(into(&table, summary, "chains"), waits, r->limit);
	json_print(r->table.file, summary);
}

bool view_summary(struct report *r, GError **err G_GNUC_UNUSED)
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
