// SPDX-License-Identifier: GPL-2.0
/* Adds up each thread's runs. */
#include "analysis/thread_totals.h"

#include "profile/names.h"
#include "profile/timeline.h"

static int compare_totals(const void *a, const void *b)
{
	const struct thread_total *x = a, *y = b;

	return (x->idle - y->idle)		    ?:
		       descending(y->tgid, x->tgid) ?:
						      descending(y->tid, x->tid);
}

GArray *thread_totals(const struct selection *sel)
{
	GArray *totals = g_array_new(FALSE, FALSE, sizeof(struct thread_total));

	for (u32 id = 1; id < sel->profile->threads->len; id++) {
		const struct thread *thread = profile_thread(sel->profile, id);
		struct thread_total total = {
			.tgid = thread->tgid,
			.tid = thread->tid,
			.first_tick = MAX(thread->first_tick, sel->first_tick),
			.end_tick = MIN(thread_end_tick(sel->profile, id),
					sel->end_tick),
		};

		for_each_thread_run(sel, id, cursor) {
			struct tally tally = tally_of(&cursor);

			tally_add(&total.tally, &tally);
			total.name = thread_label(sel->profile, cursor.run.name);
			if (cursor.run.state != STATE_LOST)
				total.qualities[cursor.run.quality] +=
					tally.samples;
		}
		if (!total.tally.samples)
			continue;
		total.idle = load_is_idle(selection_load(sel, id));
		g_array_append_val(totals, total);
	}
	g_array_sort(totals, compare_totals);
	return totals;
}
