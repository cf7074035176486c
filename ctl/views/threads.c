// SPDX-License-Identifier: GPL-2.0
/* The threads view: how each thread spent its time. */
#include "analysis/thread_totals.h"
#include "views/view.h"

#define IDLE_MARK "  (idle)"

struct thread_row {
	struct thread_total thread;
	struct portion portion;
	u64 samples; /* Without the lost ones. */
	u64 truncated; /* By --stack-size too. */
};

static void show_state_shares(GString *line, const struct table_cell *cell)
{
	const struct thread_row *row = cell->row;
	const struct tally *tally = &row->thread.tally;

	for (int state = 0; state < STATE_LOST; state++) {
		double share = share_of(tally->states[state], tally->samples);

		g_string_append_printf(line, "%s%s%5s" PLAIN, state ? " " : "",
				       share > 0 ? state_style(state) : DIM,
				       word_percent(share).text);
	}
}

static void show_name(GString *line, const struct table_cell *cell)
{
	const struct thread_row *row = cell->row;

	g_string_append_printf(line, "%s" DIM "%s", row->thread.name,
			       row->thread.idle ? IDLE_MARK : "");
}

static const struct column columns[] = {
	{ "tid", COL_INT(thread_row, thread.tid), SHOWN(1, "tid", 7, show_id),
	  .spare = 1 },
	{ "tgid", COL_INT(thread_row, thread.tgid),
	  SHOWN(2, "tgid", 7, show_id), .spare = 5 },
	{ "name", COL_STRING(thread_row, thread.name),
	  SHOWN(6, "name", 0, show_name), .indent = 1 },
	{ "first_tick", COL_INT(thread_row, thread.first_tick) },
	{ "end_tick", COL_INT(thread_row, thread.end_tick) },
	{ "samples", COL_INT(thread_row, samples),
	  SHOWN(3, "samples", 9, show_count), .spare = 3 },
	{ "lost", COL_INT(thread_row, thread.tally.states[STATE_LOST]),
	  SHOWN(4, "lost", 6, show_count), .spare = 4 },
	{ COL_GROUP(thread_row, portion, state_columns) },
	{ COL_TEXT_ONLY,
	  SHOWN(5, "  run queue sleep unint  stop", 29, show_state_shares),
	  .spare = 2 },
	{ "whole", COL_INT(thread_row, thread.qualities[STACK_WHOLE]) },
	{ "truncated", COL_INT(thread_row, truncated) },
	{ "unreadable", COL_INT(thread_row, thread.qualities[STACK_UNREADABLE]) },
	{ "idle", COL_BOOL(thread_row, thread.idle) },
	{},
};

static void add_row(struct report *r, const struct thread_total *thread)
{
	const struct tally *tally = &thread->tally;
	struct thread_row row = {
		.thread = *thread,
		.portion = portion_of(r->profile, tally, tally),
		.samples = tally->samples - tally->states[STATE_LOST],
		.truncated = thread->qualities[STACK_CAPPED] +
			     thread->qualities[STACK_TRUNCATED],
	};

	table_add(&r->table, &row);
}

static int widest_name(const GArray *totals)
{
	int widest = 0;

	for (u32 i = 0; i < totals->len; i++) {
		const struct thread_total *thread =
			&g_array_index(totals, struct thread_total, i);
		int mark = thread->idle ? text_columns(IDLE_MARK) : 0;

		widest = MAX(widest, text_columns(thread->name) + mark);
	}
	return widest;
}

static bool write_threads(struct report *r, GError **err G_GNUC_UNUSED)
{
	g_autoptr(GArray) totals = thread_totals(r->sel);

	r->table.last_width = widest_name(totals);
	table_begin(&r->table, "threads", columns);
	for (u32 i = 0; i < MIN(totals->len, r->limit); i++)
		add_row(r, &g_array_index(totals, struct thread_total, i));
	table_end(&r->table);
	report_more(r, r->limit, totals->len);
	return true;
}

const struct view threads_view = {
	.name = "threads",
	.write = write_threads,
	.text_limit = NO_LIMIT,
	.data_limit = NO_LIMIT,
};
