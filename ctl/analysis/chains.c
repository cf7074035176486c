// SPDX-License-Identifier: GPL-2.0
/* Walks from a waiter to its root at each tick, and counts the links. */
#include "analysis/chains.h"

#include "analysis/follow.h"
#include "profile/timeline.h"

/* However many waits share CHAIN_MAX_FOLLOWED, each gets this much. */
#define MIN_QUOTA 16

/* Ticks at which a thread waits, and its holder or waker may be known. */
struct span {
	u64 tick;
	u64 count;
	u32 thread;
};

/* A walk from a waiter to the root, at one tick. */
struct trail {
	struct wait *wait;
	u64 tick;
	u64 weight; /* The samples that it stands for. */
	u32 waiter;

	struct link *link; /* The last so far. */
	struct activity *via; /* Of that link, if its thread was sampled. */
	u32 threads[CHAIN_MAX_LENGTH];
	u32 length;
	bool may_deadlock; /* Each link is a hold, and each wait on the way a lasting one. */
};

static bool trail_visits(const struct trail *trail, u32 thread)
{
	for (u32 i = 0; thread && i < trail->length; i++) {
		if (trail->threads[i] == thread)
			return true;
	}
	return false;
}

static void lead_with(struct link **best, struct link *link)
{
	if (!*best || link->samples > (*best)->samples)
		*best = link;
}

struct role edge_role(struct groups *groups, const struct edge *edge, u64 tick)
{
	const struct profile *p = groups->sel->profile;
	u32 name = edge_name(p, edge, tick);

	if (edge->fact && !name)
		return (struct role){
			.stem = profile_string(p, edge->fact->name),
			.entry = profile_string(p, edge->fact->scope)
		};
	return groups_role(groups, edge->thread, name);
}

static struct link *link_to(struct chains *c, const struct trail *trail,
			    const struct edge *edge, bool followed)
{
	const struct profile *p = c->groups->sel->profile;
	u32 name = edge_name(p, edge, trail->tick);
	struct link_key key = {
		.from = trail->via ? &trail->via->blame : &trail->wait->blame,
		.role = edge_role(c->groups, edge, trail->tick),
		.relation = edge->relation,
		.waker_kind = edge->waker_kind,
		.followed = followed,
	};
	struct link *link = intern_entry(c->links, &key);

	link->wait = trail->wait;
	link->via = trail->via;
	link->fact = edge->fact ?: link->fact;
	link->samples += trail->weight;
	most_common_add(c->pair_counts, &link->thread_id, edge->who.tid, name,
			trail->weight);
	if (edge->wake)
		most_common_add(c->pair_counts, &link->wake_stacks,
				edge->wake->kernel_stack,
				edge->wake->user_stack, trail->weight);
	lead_with(followed ? &key.from->next : &key.from->waker, link);
	if (edge->relation == RELATION_HELD || edge->relation == RELATION_ORPHANED)
		lead_with(&key.from->holder, link);
	return link;
}

static struct activity *activity_of(struct chains *c, struct link *link,
				    const struct run *whole, u64 samples)
{
	const struct profile *p = c->groups->sel->profile;
	struct activity_key key = { .link = link, .state = whole->state };
	struct activity *activity;
	struct run run = *whole;

	selection_trim(c->groups->sel, &run);
	run.kernel_stack = stack_alike(p, run.kernel_stack);
	run.user_stack = stack_alike(p, run.user_stack);
	key.kind = run.kind;
	key.resource_kind = profile_resource(p, run.resource)->kind;
	if (state_is_blocked(run.state)) {
		key.syscall = run.syscall;
		/* A buffered stream is read or written from wherever its buffer ends. */
		if (key.resource_kind != RESOURCE_PIPE &&
		    key.resource_kind != RESOURCE_SOCKET)
			key.site = run.user_stack ?: run.kernel_stack;
	} else if (groups_own_stack(c->groups, run.user_stack)) {
		/* On a CPU hardly two samples agree below the program's line. */
		run.user_stack = groups_own_stack(c->groups, run.user_stack);
		run.kernel_stack = 0;
	}

	activity = intern_entry(c->activities, &key);
	if (whole->count > activity->longest.count) {
		activity->longest = *whole;
		activity->idle = run_awaits_work(c->groups->sel->idle, whole);
	}
	activity->samples += samples;
	link->seen += samples;
	most_common_add(c->pair_counts, &activity->stacks, run.kernel_stack,
			run.user_stack, samples);
	most_common_add(c->pair_counts, &activity->resource, run.resource,
			run.flags & (RUN_READER | RUN_WRITER), samples);
	if (!link->activity || activity->samples > link->activity->samples)
		link->activity = activity;
	return activity;
}

static void close_cycle(struct chains *c, const struct trail *trail)
{
	if (!trail->may_deadlock)
		return;
	trail->link->deadlock = true;
	c->deadlock = true;
	c->deadlock_tick = MAX(c->deadlock_tick, trail->tick);
}

/* Who @run waits for, or NULL if the chain ends before it. */
static struct link *next_link(struct chains *c, const struct trail *trail,
			      const struct run *run, struct edge *edge)
{
	const struct profile *p = c->groups->sel->profile;
	struct link *link;

	if (graph_waker(&c->graph, run, edge))
		link_to(c, trail, edge, false);
	if (!graph_edge(&c->graph, run, trail->tick, edge))
		return NULL;
	if (!trail->length)
		return link_to(c, trail, edge, true);
	/* A thread is a better root than the timer or the disk that it awaits. */
	if (edge_is_messenger(p, run, edge))
		return NULL;
	if (edge->relation == RELATION_HELD) {
		if (!trail_visits(trail, edge->thread))
			return link_to(c, trail, edge, true);
		close_cycle(c, trail);
		return NULL;
	}
	if (edge->thread != trail->waiter && !trail_visits(trail, edge->thread))
		return link_to(c, trail, edge, true);
	/* Such as a child that fills a pipe, which its parent reads only later. */
	if (edge->relation != RELATION_PEER || !wait_is_lasting(p, run))
		return NULL;
	link = link_to(c, trail, edge, true);
	link->returns = true;
	return link;
}

static void credit_root(const struct trail *trail)
{
	struct activity *activity = trail->via;
	struct link *link = trail->link;

	link->root_samples += trail->weight;
	if (!activity)
		return;
	link->root_seen += trail->weight;
	activity->root_samples += trail->weight;
	if (!link->root_activity ||
	    activity->root_samples > link->root_activity->root_samples)
		link->root_activity = activity;
}

static void follow(struct chains *c, struct trail *trail)
{
	const struct profile *p = c->groups->sel->profile;
	struct edge edge;
	struct run run;

	thread_run_at(p, trail->waiter, trail->tick, &run);
	do {
		struct link *link = next_link(c, trail, &run, &edge);

		if (!link)
			break;
		trail->link = link;
		trail->via = NULL;
		trail->threads[trail->length++] = edge.thread;
		if (link->returns ||
		    !edge_follow(p, &run, &edge, trail->tick, &run))
			break;
		trail->via = activity_of(c, link, &run, trail->weight);
		trail->may_deadlock &= edge.relation == RELATION_HELD &&
				       wait_is_lasting(p, &run);
	} while (edge.relation != RELATION_COMPETES &&
		 trail->length < CHAIN_MAX_LENGTH);

	if (trail->link)
		credit_root(trail);
}

/* Cuts the wait's samples into @parts, and follows a random one of each. */
static void follow_wait(struct chains *c, struct wait *wait, u64 parts,
			GRand *random)
{
	const struct span *span = (const struct span *)wait->spans->data;
	u64 size = wait->linked / parts, larger = wait->linked % parts;
	u64 start = 0, passed = 0;

	for (u64 part = 0; part < parts; part++) {
		struct trail trail = {
			.wait = wait,
			.weight = size + (part < larger),
			.may_deadlock = true,
		};
		u64 chosen = start + g_rand_int(random) % trail.weight;

		while (chosen - passed >= span->count)
			passed += span++->count;
		trail.waiter = span->thread;
		trail.tick = span->tick + chosen - passed;
		follow(c, &trail);
		start += trail.weight;
	}
}

void chains_add(struct chains *c, struct wait *wait,
		const struct run_cursor *cursor)
{
	const struct run *run = &cursor->run;
	struct span span = { run->tick, run->count, run->thread };

	if (!graph_may_lead_on(&c->graph, &cursor->whole))
		return;
	if (!wait->spans) {
		wait->spans = g_array_new(FALSE, FALSE, sizeof(span));
		g_ptr_array_add(c->waits, wait);
	}
	g_array_append_val(wait->spans, span);
	wait->linked += run->count;
}

static u64 followed_with(const GPtrArray *waits, u64 quota)
{
	u64 total = 0;

	for (u32 i = 0; i < waits->len; i++)
		total += MIN(((struct wait *)waits->pdata[i])->linked, quota);
	return total;
}

void chains_finish(struct chains *c)
{
	/* One recording always gives one report. */
	g_autoptr(GRand) random = g_rand_new_with_seed(0);
	u64 quota = CHAIN_MAX_FOLLOWED;

	while (quota > MIN_QUOTA &&
	       followed_with(c->waits, quota) > CHAIN_MAX_FOLLOWED)
		quota -= quota / 8;
	for (u32 i = 0; i < c->waits->len; i++) {
		struct wait *wait = c->waits->pdata[i];

		wait->estimated = wait->linked > quota;
		c->estimated |= wait->estimated;
		follow_wait(c, wait, MIN(wait->linked, quota), random);
		g_clear_pointer(&wait->spans, g_array_unref);
	}
}

struct run activity_example(const struct activity *activity)
{
	return (struct run){
		.state = activity->key.state,
		.kind = activity->key.kind,
		.syscall = activity->key.syscall,
		.kernel_stack = activity->stacks.first,
		.user_stack = activity->stacks.second,
		.resource = activity->resource.first,
		.flags = activity->resource.second,
	};
}

const struct link *link_onward(const struct link *link)
{
	const struct activity *activity = link->activity;
	const struct link *next = activity ? activity->blame.next : NULL;

	if (!next || 2 * activity->samples < link->seen ||
	    2 * next->samples <= activity->samples)
		return NULL;
	return next;
}

const struct link *wait_last_link(const struct wait *wait)
{
	const struct link *link = wait->blame.next;

	while (link && link_onward(link))
		link = link_onward(link);
	return link;
}

struct chains *chains_create(struct groups *groups)
{
	struct chains *c = g_new0(struct chains, 1);

	c->groups = groups;
	c->graph = graph_of(groups->sel);
	c->links = intern_create_for(struct link);
	c->activities = intern_create_for(struct activity);
	c->pair_counts = pair_counts_create();
	c->waits = g_ptr_array_new();
	return c;
}

void chains_destroy(struct chains *c)
{
	g_ptr_array_unref(c->waits);
	intern_destroy(c->pair_counts);
	intern_destroy(c->activities);
	intern_destroy(c->links);
	g_free(c);
}
