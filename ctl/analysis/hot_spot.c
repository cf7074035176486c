// SPDX-License-Identifier: GPL-2.0
/* Counts a group's samples on a CPU by function, and by what the kernel does. */
#include "analysis/hot_spot.h"

#include "profile/pattern.h"
#include "util/most_common.h"

/* The group's running samples: for each kernel stack, and in all. */
struct busy_stacks {
	u64 *in_kernel;
	u64 running;
};

/* Counts frames by their function's name. */
struct function_counts {
	const struct profile *profile;
	GHashTable *first_stacks;
};

/* One stack that stands for all whose innermost function has the same name. */
static u32 first_alike(struct function_counts *counts, u32 stack)
{
	void *name = (void *)profile_leaf(counts->profile, stack)->name;

	if (!g_hash_table_contains(counts->first_stacks, name))
		g_hash_table_insert(counts->first_stacks, name,
				    GUINT_TO_POINTER(stack));
	return GPOINTER_TO_UINT(g_hash_table_lookup(counts->first_stacks, name));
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

static void find_function(struct hot_spot *spot, const struct groups *groups,
			  struct function_counts *counts, const u64 *samples)
{
	const struct profile *p = counts->profile;
	struct intern *pairs __destroy(intern) = pair_counts_create();
	struct most_common hottest = {};
	u64 all = 0;

	for (u32 id = 1; id < p->stacks->len; id++) {
		u32 own = groups_own_stack(groups, id) ?: id;
		u32 stack = samples[id] ? nearest_named(p, own) : 0;

		if (samples[id])
			most_common_add(pairs, &hottest,
					first_alike(counts, stack),
					stack != own, samples[id]);
		all += samples[id];
	}
	spot->frame = profile_leaf(p, hottest.first);
	spot->under = hottest.second;
	spot->share = share_of(hottest.count, all);
}

/* A thread that is short of memory also has page faults, so the catalogue's order decides. */
static const struct wait_kind *main_kind(const u64 *by_kind, u64 in_kernel)
{
	u64 memory = 0;

	for (u32 row = 1; row < nr_wait_kinds; row++)
		memory += wait_kinds[row].traits & WAIT_SYSTEM ? by_kind[row] : 0;
	for (u32 row = 1; row < nr_wait_kinds; row++) {
		u64 samples = by_kind[row];

		/* Of two threads at one spinlock, at most half can be spinning. */
		if (wait_kinds[row].traits & WAIT_LOCK ?
			    5 * samples > in_kernel :
			    3 * memory > in_kernel && 5 * samples >= memory)
			return &wait_kinds[row];
	}
	return NULL;
}

static void find_kernel_work(struct hot_spot *spot,
			     struct function_counts *counts,
			     const struct busy_stacks *busy)
{
	const struct profile *p = counts->profile;
	struct intern *pairs __destroy(intern) = pair_counts_create();
	struct most_common hottest = {}, spinning = {};
	u64 by_kind[MAX_WAIT_KINDS] = {}, all = 0;

	for (u32 id = 1; id < p->stacks->len; id++) {
		struct wait_sighting sighting = { .kernel_stack = id,
						  .state = STATE_RUNNING };
		u64 samples = busy->in_kernel[id];
		u8 kind;

		if (!samples)
			continue;
		kind = recognise(p->recogniser, &sighting);
		by_kind[kind] += samples;
		all += samples;
		most_common_add(pairs,
				wait_kinds[kind].traits & WAIT_LOCK ? &spinning :
								      &hottest,
				first_alike(counts,
					    recognise_kernel_caller(p->recogniser,
								    id)),
				0, samples);
	}
	spot->kernel_share = share_of(all, busy->running);
	spot->kind = main_kind(by_kind, all);
	spot->kind_samples = spot->kind ? by_kind[spot->kind - wait_kinds] : 0;
	spot->kernel_frame =
		profile_leaf(p, spot->kind && spot->kind->traits & WAIT_LOCK ?
					spinning.first :
					hottest.first);
}

struct hot_spot hot_spot_of(struct groups *groups, const struct group *group)
{
	const struct profile *p = groups->sel->profile;
	struct intern *pairs __destroy(intern) = pair_counts_create();
	g_autoptr(GHashTable) first_stacks = g_hash_table_new(NULL, NULL);
	g_autofree u64 *wanting_cpu = g_new0(u64, p->stacks->len);
	g_autofree u64 *in_kernel = g_new0(u64, p->stacks->len);
	struct function_counts counts = { p, first_stacks };
	struct busy_stacks busy = { in_kernel, 0 };
	struct most_common syscall = {};
	struct hot_spot spot = {};

	for_each_run(groups->sel, cursor) {
		const struct run *run = &cursor.run;

		if (run->state > STATE_RUNNABLE ||
		    groups_find(groups, run) != group)
			continue;
		if (groups_in_softirq(groups, run))
			continue;
		wanting_cpu[run->user_stack ?: run->kernel_stack] += run->count;
		if (!run_waits(run) && run->tick >= spot.latest.tick)
			spot.latest = cursor.whole;
		if (run->state != STATE_RUNNING)
			continue;
		busy.running += run->count;
		in_kernel[run->kernel_stack] += run->count;
		if (run->kernel_stack)
			most_common_add(pairs, &syscall, run->syscall, 0,
					run->count);
	}
	spot.syscall = syscall.first;
	find_function(&spot, groups, &counts, wanting_cpu);
	find_kernel_work(&spot, &counts, &busy);
	return spot;
}
