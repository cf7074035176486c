// SPDX-License-Identifier: GPL-2.0
/* Picks the few lines of the busiest groups that say most. */
#include "analysis/hot_lines.h"

#include "analysis/own_code.h"

#define MAX_GROUPS 3
#define MAX_LINES 6
#define MIN_SHARE 0.02

static void add_lines(GArray *lines, const struct group *group,
		      struct usage *usage)
{
	g_autoptr(GPtrArray) places = NULL;
	u32 added = 0;

	usage_finish(usage);
	places = usage_ranked(usage, false);
	for (u32 i = 0; i < places->len && added < MAX_LINES; i++) {
		const struct place *place = places->pdata[i];
		struct hot_line line = { group, place->frame, place->total };

		if (share_of(line.tally.samples, group->tally.samples) < MIN_SHARE)
			break;
		if (place_is_telling(usage, place)) {
			g_array_append_val(lines, line);
			added++;
		}
	}
}

static int compare_lines(const void *a, const void *b)
{
	const struct hot_line *x = a, *y = b;

	return descending(x->tally.samples, y->tally.samples);
}

static void add_run(struct usage *usage, const struct groups *groups,
		    struct run_cursor cursor)
{
	run_keep_own_frames(groups, &cursor.run);
	usage_add(usage, &cursor);
}

GArray *hot_lines(const struct verdict *verdict)
{
	struct groups *groups = verdict->waits->groups;
	const GPtrArray *shown = verdict->causes ? verdict->causes->active :
						   groups->ranked;
	const struct profile *p = groups->sel->profile;
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct hot_line));
	void **ranked = shown->pdata;
	struct usage *usages[MAX_GROUPS];
	u32 count = 0;
	bool all_idle;

	if (!shown->len)
		return lines;
	all_idle = ((struct group *)ranked[0])->key.idle;
	while (count < MIN(shown->len, MAX_GROUPS) &&
	       ((struct group *)ranked[count])->key.idle == all_idle)
		usages[count++] = usage_create(p, BY_LINE);

	for_each_run(groups->sel, cursor) {
		const struct run *run = &cursor.run;
		const struct group *group = groups_find(groups, run);

		if (!all_idle && !(run_kind(run)->traits & WAIT_SLEEP) &&
		    run_awaits_work(groups->sel->idle, &cursor.whole))
			continue;
		for (u32 i = 0; i < count; i++) {
			if (group == ranked[i])
				add_run(usages[i], groups, cursor);
		}
	}
	for (u32 i = 0; i < count; i++) {
		add_lines(lines, ranked[i], usages[i]);
		usage_destroy(usages[i]);
	}
	g_array_sort(lines, compare_lines);
	g_array_set_size(lines, MIN(lines->len, MAX_LINES));
	return lines;
}
