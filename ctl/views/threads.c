// SPDX-License-Identifier: GPL-2.0
#include "profile/idle.h"
#include "profile/timeline.h"
#include "views/view.h"

struct thread_row {
	u32 thread;
	u32 tgid;
	u32 tid;
	u32 name; /* The last that it had. */
	bool idle;
	struct tally tally;
	u64 qualities[NR_STACK_QUALITIES];
};

static int compare_rows(const void *a, const void *b)
{
	const struct thread_row *x = a, *y = b;

	return (x->idle - y->idle)		    ?:
		       descending(y->tgid, x->tgid) ?:
						      descending(y->tid, x->tid);
}

static GArray *count_threads(const struct selection *sel)
{
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct thread_row));

	for (u32 id = 1; id < sel->profile->threads->len; id++) {
		const struct thread *thread = profile_thread(sel->profile, id);
		struct thread_row row = { .thread = id,
					  .tgid = thread->tgid,
					  .tid = thread->tid };

		for_each_thread_run(sel, id, cursor) {
			struct tally tally = tally_of(&cursor);

			tally_add(&row.tally, &tally);
			row.name = cursor.run.name;
			if (cursor.run.state != STATE_LOST)
				row.qualities[cursor.run.quality] +=
					tally.samples;
		}
		if (!row.tally.samples)
			continue;
		row.idle = thread_is_idle(sel->profile, id, sel->first_tick,
					  sel->end_tick);
		g_array_append_val(rows, row);
	}
	g_array_sort(rows, compare_rows);
	return rows;
}

static void add_row(struct report *r, const struct thread_row *row)
{
	const struct thread *thread = profile_thread(r->profile, row->thread);
	u64 lost = row->tally.states[STATE_LOST];

	table_add(&r->table,
		  json_pack("[IIs II II o III b]", (u64)thread->tid,
			    (u64)thread->tgid,
			    profile_string(r->profile, row->name),
			    MAX(thread->first_tick, r->sel->first_tick),
			    MIN(thread_end_tick(r->profile, row->thread),
				r->sel->end_tick),
			    row->tally.samples - lost, lost,
			    state_cells(&row->tally), row->qualities[STACK_WHOLE],
			    row->qualities[STACK_CAPPED] +
				    row->qualities[STACK_TRUNCATED],
			    row->qualities[STACK_UNREADABLE], row->idle));
}

static void print_row(struct report *r, const struct thread_row *row)
{
	g_autoptr(GString) shares = g_string_new(NULL);
	u64 lost = row->tally.states[STATE_LOST];

	for (int state = 0; state < STATE_LOST; state++) {
		double share =
			share_of(row->tally.states[state], row->tally.samples);

		g_string_append_printf(shares, " %s%5s" PLAIN,
				       share > 0 ? state_style(state) : DIM,
				       word_percent(share).text);
	}
	screen_line(&r->screen, "%7u %7u %9s %6s%s  %s" DIM "%s", row->tid,
		    row->tgid, word_number(row->tally.samples - lost).text,
		    word_number(lost).text, shares->str,
		    profile_string(r->profile, row->name),
		    row->idle ? "  (idle)" : "");
}

bool view_threads(struct report *r, GError **err G_GNUC_UNUSED)
{
	g_autoptr(GArray) rows = count_threads(r->sel);
	u64 shown = MIN(rows->len, r->limit);

	if (report_is_text(r)) {
		screen_line(&r->screen, BOLD
			    "    tid    tgid   samples   lost   run queue sleep unint  stop  name");
		for (u32 i = 0; i < shown; i++)
			print_row(r, &g_array_index(rows, struct thread_row, i));
		report_more(r, shown, rows->len);
		return true;
	}
	table_begin(&r->table, "threads",
		    "tid tgid name first_tick end_tick samples lost " STATE_FIELDS
		    " whole truncated unreadable idle");
	for (u32 i = 0; i < shown; i++)
		add_row(r, &g_array_index(rows, struct thread_row, i));
	table_end(&r->table);
	return true;
}
