// SPDX-License-Identifier: GPL-2.0
/* Counts, searches and sorts the threads of the window. */
#include "top/rows.h"

#include <string.h>

#include "analysis/deadlock.h"
#include "profile/names.h"
#include "profile/timeline.h"

/* Shares this close rank alike, so that rows do not jump about with the noise. */
#define RANK_STEPS 20

const char *const row_order_names[NR_ROW_ORDERS] = {
	[ORDER_ACTIVITY] = "activity",
	[ORDER_RUNNING] = "running",
	[ORDER_AGE] = "wait length",
	[ORDER_NAME] = "name",
	[ORDER_TID] = "id",
};

static struct row row_of(const struct selection *sel, u32 thread)
{
	const struct profile *p = sel->profile;
	struct row row = {
		.thread = thread,
		.tid = profile_thread(p, thread)->tid,
		.exited = profile_thread(p, thread)->exited &&
			  thread_end_tick(p, thread) < sel->end_tick,
	};

	for_each_thread_run(sel, thread, c) {
		struct tally tally = tally_of(&c);

		tally_add(&row.tally, &tally);
		if (!run_awaits_work(sel->idle, &c.whole))
			row.active += c.run.count;
		row.latest = c.whole;
		row.name = thread_label(p, c.run.name);
	}
	if (!row.exited && run_waits(&row.latest))
		row.age_ns = run_length_ns(p, &row.latest);
	return row;
}

GArray *rows_create(const struct selection *sel, const GPtrArray *deadlocks)
{
	g_autofree bool *deadlocked = deadlocked_threads(sel->profile, deadlocks);
	GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct row));

	for (u32 thread = 1; thread < sel->profile->threads->len; thread++) {
		struct row row = row_of(sel, thread);

		row.deadlocked = deadlocked[thread];
		if (row.tally.samples)
			g_array_append_val(rows, row);
	}
	return rows;
}

static bool row_has(const struct row *row, const struct profile *p,
		    const char *text)
{
	g_autofree char *wait = run_describe(p, &row->latest);
	g_autofree char *all =
		g_strdup_printf("%u\n%s\n%s", row->tid, row->name, wait);

	return strstr(all, text);
}

void rows_narrow(GArray *rows, const struct profile *p, const char *text)
{
	struct row *row = (struct row *)rows->data;
	u32 kept = 0;

	if (!*text)
		return;
	for (u32 i = 0; i < rows->len; i++) {
		if (row_has(&row[i], p, text))
			row[kept++] = row[i];
	}
	g_array_set_size(rows, kept);
}

static u64 rank(const struct row *row, u64 samples)
{
	return (samples * RANK_STEPS + row->tally.samples - 1) /
	       row->tally.samples;
}

static int compare_by(enum row_order order, const struct row *x,
		      const struct row *y)
{
	switch (order) {
	case ORDER_ACTIVITY:
		return descending(x->deadlocked, y->deadlocked) ?:
			       descending(rank(x, x->active), rank(y, y->active));
	case ORDER_RUNNING:
		return descending(rank(x, x->tally.states[STATE_RUNNING]),
				  rank(y, y->tally.states[STATE_RUNNING]));
	case ORDER_AGE:
		return descending(x->age_ns, y->age_ns);
	case ORDER_NAME:
		return strverscmp(x->name, y->name);
	default:
		return 0;
	}
}

static int compare_rows(const void *a, const void *b, void *order)
{
	const struct row *x = a, *y = b;

	if (x->exited != y->exited)
		return x->exited - y->exited;
	return compare_by(*(enum row_order *)order, x, y) ?:
		       descending(y->tid, x->tid);
}

void rows_sort(GArray *rows, enum row_order order)
{
	g_array_sort_with_data(rows, compare_rows, &order);
}
