// SPDX-License-Identifier: GPL-2.0
/* Puts each thread's run in its group, and ranks the groups. */
#include "analysis/snapshot.h"

#include "analysis/deadlock.h"
#include "profile/timeline.h"

static enum urgency urgency_of(const struct snapshot *s, const struct run *run,
			       const struct stack_group_key *key)
{
	if (s->deadlocked[run->thread])
		return URGENCY_DEADLOCKED;
	if (key->outside)
		return URGENCY_OUTSIDE;
	if (run_awaits_work(s->sel->idle, run))
		return URGENCY_IDLE;
	if (run_waits(run) && run_judge(s->sel->idle, run).class == WAIT_UNKNOWN)
		return URGENCY_UNKNOWN;
	return key->lock ? URGENCY_LOCKED : URGENCY_BUSY;
}

static void add_run(struct snapshot *s, const struct run *run)
{
	const struct profile *p = s->profile;
	struct stack_group_key key = {
		.state = run->state,
		.kernel_stack = stack_alike(p, run->kernel_stack),
		.user_stack = stack_alike(p, run->user_stack),
		.quality = run->quality,
		.outside = profile_thread(p, run->thread)->outside,
	};
	struct stack_group *group;

	if (s->verdict->causes)
		key.cause = s->verdict->causes->ranks[run->thread];
	if ((run_kind(run)->traits & (WAIT_LOCK | WAIT_NAMELESS)) == WAIT_LOCK ||
	    resource_holder_at(p, run->resource, s->tick) ||
	    (run_waits(run) && fact_first(run_facts(p, run), FACT_PEER)))
		key.lock = run->resource;
	group = intern_entry(s->stack_groups, &key);
	if (!group->runs)
		group->runs = g_array_new(FALSE, FALSE, sizeof(*run));
	g_array_append_vals(group->runs, run, 1);
	group->urgency = MAX(group->urgency, urgency_of(s, run, &key));
	s->states[run->state] += !key.outside;
	s->nr_threads += !key.outside;
}

static int compare_stack_groups(const void *a, const void *b)
{
	const struct stack_group *x = *(void *const *)a, *y = *(void *const *)b;

	/* No cause, which is 0, goes after the last. */
	return descending(x->urgency == URGENCY_DEADLOCKED, y->urgency == URGENCY_DEADLOCKED) ?:
		       descending(y->key.cause - 1, x->key.cause - 1) ?:
		       descending(x->urgency, y->urgency)	      ?:
		       descending(x->runs->len, y->runs->len);
}

struct snapshot *snapshot_create(const struct profile *p, u64 tick)
{
	struct snapshot *s = g_new0(struct snapshot, 1);
	struct run run;

	s->profile = p;
	s->sel = selection_of_tick(p, tick);
	s->tick = tick;
	s->waits = waits_create(s->sel);
	s->verdict = verdict_create(s->waits);
	s->stack_groups = intern_create_for(struct stack_group);
	s->deadlocks = deadlocks_at(s->sel, tick);
	s->deadlocked = deadlocked_threads(p, s->deadlocks);
	for (u32 thread = 1; thread < p->threads->len; thread++) {
		if (thread_run_at(p, thread, tick, &run))
			add_run(s, &run);
	}
	s->ranked = intern_sorted(s->stack_groups, compare_stack_groups);
	return s;
}

void snapshot_destroy(struct snapshot *s)
{
	for (u32 i = 0; i < s->ranked->len; i++)
		g_array_unref(((struct stack_group *)s->ranked->pdata[i])->runs);
	g_ptr_array_unref(s->ranked);
	g_free(s->deadlocked);
	g_ptr_array_unref(s->deadlocks);
	intern_destroy(s->stack_groups);
	verdict_destroy(s->verdict);
	waits_destroy(s->waits);
	selection_destroy(s->sel);
	g_free(s);
}

bool stack_group_is_quiet(const struct snapshot *s,
			  const struct stack_group *group)
{
	return s->verdict->causes && !group->key.cause &&
	       group->key.state == STATE_SLEEPING &&
	       group->urgency < URGENCY_LOCKED;
}
