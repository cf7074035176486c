// SPDX-License-Identifier: GPL-2.0
/* Finds the function that a group runs most. */
#include "output/hot_spot.h"

#include "output/frames.h"
#include "profile/pattern.h"
#include "profile/timeline.h"
#include "util/most_common.h"

#define MIN_SHARE 0.1

/* For each stack, the group's samples on it that want a CPU. To be freed. */
static u64 *count_busy_stacks(struct groups *groups, const struct group *group)
{
	u64 *counts = g_new0(u64, groups->sel->profile->stacks->len);

	for_each_run(groups->sel, cursor) {
		const struct run *run = &cursor.run;

		if (run->state <= STATE_RUNNABLE &&
		    groups_find(groups, run) == group)
			counts[run->user_stack ?: run->kernel_stack] +=
				run->count;
	}
	return counts;
}

/* In a stripped binary, the nearest caller with a name is what a user knows. */
static u32 nearest_named(const struct profile *p, u32 stack)
{
	for_each_caller(p, at, stack) {
		if (profile_leaf(p, at)->named)
			return frame_is_runtime(p, profile_leaf(p, at)) ? stack :
									  at;
	}
	return stack;
}

void hot_spot_say(GString *text, struct groups *groups, const struct group *group)
{
	const struct profile *p = groups->sel->profile;
	struct intern *pair_counts __destroy(intern) = pair_counts_create();
	g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
	g_autofree u64 *counts = count_busy_stacks(groups, group);
	const struct frame *frame;
	struct most_common hottest = {};
	u64 samples = 0;

	for (u32 id = 1; id < p->stacks->len; id++) {
		u32 own = groups_own_stack(groups, id) ?: id;
		u32 stack = counts[id] ? nearest_named(p, own) : 0;
		void *name = (void *)profile_leaf(p, stack)->name;

		if (!counts[id])
			continue;
		if (!g_hash_table_contains(functions, name))
			g_hash_table_insert(functions, name,
					    GUINT_TO_POINTER(stack));
		most_common_add(pair_counts, &hottest,
				GPOINTER_TO_UINT(
					g_hash_table_lookup(functions, name)),
				stack != own, counts[id]);
		samples += counts[id];
	}
	frame = profile_leaf(p, hottest.first);
	if (share_of(hottest.count, samples) >= MIN_SHARE)
		g_string_append_printf(
			text, ", %s of that %s %.*s",
			word_percent(share_of(hottest.count, samples)).text,
			hottest.second ? "under" : "in",
			function_name_length(frame->name), frame->name);
}
