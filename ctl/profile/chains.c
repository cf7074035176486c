// SPDX-License-Identifier: GPL-2.0
#include "profile/chains.h"

#include "profile/deadlock.h"
#include "profile/timeline.h"
#include "profile/waits.h"

/*
 * A run of up to this many ticks is followed by itself. Longer ones are first
 * laid over each other, or a thousand threads in one queue would each walk the
 * same runs of its holder.
 */
#define SHORT_RUN 4

/* Where the number of a wait's threads that wait for one party changes. */
struct edge {
	struct wait *wait;
	struct link *waker; /* NULL: they wait for the holder of a resource. */
	u64 tick;
	u32 source; /* The waker's thread, or the resource. */
	s32 change;
};

/* Ticks for which @weight threads wait, and the chain so far. */
struct trail {
	u64 tick;
	u64 end;
	u64 weight;
	struct wait *wait;
	struct activity *via;
	const struct trail *back;
	u32 thread; /* The one that does @via. */
	u32 length;
	bool firm; /* Each link so far is a hold, and each wait a lasting one. */
};

static u64 trail_samples(const struct trail *trail)
{
	return (trail->end - trail->tick) * trail->weight;
}

static struct trail trail_within(const struct trail *trail, u64 tick, u64 count)
{
	struct trail part = *trail;

	part.tick = MAX(trail->tick, tick);
	part.end = MAX(part.tick, MIN(trail->end, tick + count));
	return part;
}

static bool trail_visits(const struct trail *trail, u32 thread)
{
	while (trail && trail->thread != thread)
		trail = trail->back;
	return trail;
}

static struct link *link_to(struct chains *c, const struct trail *trail,
			    const struct party *party, u32 thread,
			    enum waker_kind waker_kind)
{
	const struct profile *p = c->groups->sel->profile;
	u32 name = thread ? thread_name_at(p, thread, trail->tick) : party->name;
	struct link_key key = {
		.from = trail->via ? &trail->via->blame : &trail->wait->blame,
		.role = groups_role(c->groups, thread, name),
		.held = waker_kind == WAKER_UNKNOWN,
		.waker_kind = waker_kind,
	};
	struct link *link = intern_entry(c->links, &key);

	link->wait = trail->wait;
	link->via = trail->via;
	vote_cast(c->ballots, &link->party, party->tid, name,
		  trail_samples(trail));
	return link;
}

static void link_credit(struct link *link, u64 samples)
{
	struct blame *from = link->key.from;
	struct link **best = link->key.held ? &from->holder : &from->waker;

	link->samples += samples;
	if (samples && (!*best || link->samples > (*best)->samples))
		*best = link;
}

static struct activity *activity_of(struct chains *c, struct link *link,
				    const struct run *whole, u64 samples)
{
	const struct profile *p = c->groups->sel->profile;
	struct activity_key key = { .link = link, .state = whole->state };
	struct activity *activity;
	struct run run = *whole;

	selection_trim(c->groups->sel, &run);
	key.kind = profile_resource(p, run.resource)->kind;
	if (state_is_blocked(run.state)) {
		key.syscall = run.syscall;
		key.site = run.user_stack ?: run.kernel_stack;
	} else if (groups_own_stack(c->groups, run.user_stack)) {
		/* On a CPU hardly two samples agree below the program's line. */
		run.user_stack = groups_own_stack(c->groups, run.user_stack);
		run.kernel_stack = 0;
	}

	activity = intern_entry(c->activities, &key);
	activity->samples += samples;
	vote_cast(c->ballots, &activity->stacks, run.kernel_stack,
		  run.user_stack, samples);
	vote_cast(c->ballots, &activity->resource, run.resource,
		  run.flags & (RUN_READER | RUN_WRITER), samples);
	if (!link->activity || activity->samples > link->activity->samples)
		link->activity = activity;
	return activity;
}

/* Returns NULL unless the wait was seen to end, and by what. */
static struct link *note_waker(struct chains *c, const struct trail *trail,
			       const struct wake *wake, u32 *thread)
{
	const struct profile *p = c->groups->sel->profile;
	struct party waker = {};
	struct link *link;

	if (!wake || wake->kind == WAKER_UNKNOWN)
		return NULL;
	/* An interrupt is never blamed on the task that it interrupted. */
	if (wake->kind == WAKER_THREAD)
		waker = wake->waker;
	*thread = thread_by_tid(p, waker.tid, trail->end - 1);
	link = link_to(c, trail, &waker, *thread, wake->kind);
	link_credit(link, trail_samples(trail));
	vote_cast(c->ballots, &link->wake_stacks, wake->kernel_stack,
		  wake->user_stack, trail_samples(trail));
	return link;
}

static bool is_held(const struct profile *p, u32 resource,
		    const struct trail *trail)
{
	const GArray *holds = profile_resource(p, resource)->holds;
	u32 index = resource_hold_index(p, resource, trail->tick);

	return holds && index < holds->len &&
	       g_array_index(holds, struct hold_record, index).tick < trail->end;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than CHAIN_MAX_LENGTH. */

static u64 follow_holds(struct chains *c, const struct trail *trail,
			u32 resource);
static u64 follow_thread(struct chains *c, const struct trail *trail,
			 struct link *link, u32 thread, u32 resource);

/* Returns the samples that are passed on to a later link. */
static u64 follow_wait(struct chains *c, const struct trail *trail,
		       const struct run *run)
{
	const struct profile *p = c->groups->sel->profile;
	u32 waker = 0;
	struct link *link = note_waker(c, trail, run->wake, &waker);

	if (is_held(p, run->resource, trail))
		return follow_holds(c, trail, run->resource);
	/* Of any other waker, nothing is known but the instant of the wake. */
	if (!link || profile_thread(p, waker)->outside ||
	    trail_visits(trail, waker))
		return 0;
	return follow_thread(c, trail, link, waker, 0);
}

static void follow_run(struct chains *c, const struct trail *trail,
		       struct link *link, const struct run *run)
{
	const struct profile *p = c->groups->sel->profile;
	u64 samples = trail_samples(trail);
	struct activity *activity = activity_of(c, link, run, samples);
	struct trail next = *trail;

	next.via = activity;
	next.back = trail;
	next.thread = run->thread;
	next.length++;
	next.firm = trail->firm && link->key.held && wait_is_lasting(p, run);
	if (state_is_blocked(run->state) && next.length < CHAIN_MAX_LENGTH)
		samples -= follow_wait(c, &next, run);

	link->root_samples += samples;
	activity->root_samples += samples;
	if (samples &&
	    (!link->root_activity ||
	     activity->root_samples > link->root_activity->root_samples))
		link->root_activity = activity;
}

/* @resource is what the thread holds, if it does. Returns the samples taken. */
static u64 follow_thread(struct chains *c, const struct trail *trail,
			 struct link *link, u32 thread, u32 resource)
{
	const struct profile *p = c->groups->sel->profile;
	u32 index = thread_run_index(p, thread, trail->tick);
	u64 taken = trail_samples(trail), unseen = taken;
	struct run run;

	while (thread_run(p, thread, index++, &run) && run.tick < trail->end) {
		struct trail part = trail_within(trail, run.tick, run.count);

		if (run.state == STATE_LOST || !trail_samples(&part))
			continue;
		unseen -= trail_samples(&part);
		/* The owner was read just after this waiter took the lock. */
		if (resource && run.resource == resource &&
		    state_is_blocked(run.state) && !wait_is_lasting(p, &run))
			taken -= trail_samples(&part);
		else
			follow_run(c, &part, link, &run);
	}
	link->root_samples += unseen;
	return taken;
}

static void close_cycle(struct chains *c, const struct trail *trail)
{
	if (!trail->firm)
		return;
	trail->via->key.link->deadlock = true;
	c->deadlock = true;
	c->deadlock_tick = MAX(c->deadlock_tick, trail->end - 1);
}

static u64 follow_holds(struct chains *c, const struct trail *trail, u32 resource)
{
	const struct profile *p = c->groups->sel->profile;
	const GArray *holds = profile_resource(p, resource)->holds;
	u32 index = resource_hold_index(p, resource, trail->tick);
	u64 taken = 0;

	for (; index < holds->len; index++) {
		const struct hold_record *hold =
			&g_array_index(holds, struct hold_record, index);
		struct trail part = trail_within(trail, hold->tick, hold->count);
		struct link *link;
		u64 samples;
		u32 thread;

		if (hold->tick >= trail->end)
			break;
		thread = thread_by_tid(p, hold->holder.tid, part.tick);
		if (thread && trail_visits(trail, thread)) {
			close_cycle(c, &part);
			continue;
		}
		link = link_to(c, &part, &hold->holder, thread, WAKER_UNKNOWN);
		samples = follow_thread(c, &part, link, thread, resource);
		link_credit(link, samples);
		taken += samples;
	}
	return taken;
}

/* NOLINTEND(misc-no-recursion) */

static void follow_edge(struct chains *c, const struct edge *edge, u64 end,
			u64 weight)
{
	struct trail trail = {
		.tick = edge->tick,
		.end = end,
		.weight = weight,
		.wait = edge->wait,
		.firm = true,
	};

	if (edge->waker)
		follow_thread(c, &trail, edge->waker, edge->source, 0);
	else
		follow_holds(c, &trail, edge->source);
}

void chains_add(struct chains *c, struct wait *wait, const struct run *run)
{
	struct trail trail = { run->tick, run_end(run), 1, .wait = wait };
	struct edge edge = { .wait = wait, .tick = run->tick, .change = 1 };

	edge.waker = note_waker(c, &trail, run->wake, &edge.source);
	if (is_held(c->groups->sel->profile, run->resource, &trail)) {
		edge.waker = NULL;
		edge.source = run->resource;
	} else if (!edge.waker) {
		return;
	}

	if (run->count <= SHORT_RUN || !edge.source) {
		follow_edge(c, &edge, run_end(run), 1);
		return;
	}
	g_array_append_val(c->edges, edge);
	edge.tick = run_end(run);
	edge.change = -1;
	g_array_append_val(c->edges, edge);
}

static int compare_edges(const void *a, const void *b)
{
	const struct edge *x = a, *y = b;

	return descending(y->wait->id, x->wait->id)			    ?:
		       descending(y->source, x->source)			    ?:
		       descending((uintptr_t)y->waker, (uintptr_t)x->waker) ?:
		       descending(y->tick, x->tick);
}

void chains_finish(struct chains *c)
{
	s64 waiters = 0;

	/* The changes of each party add up to 0, so none spills into the next. */
	g_array_sort(c->edges, compare_edges);
	for (u32 i = 0; i < c->edges->len; i++) {
		const struct edge *edge =
			&g_array_index(c->edges, struct edge, i);

		waiters += edge->change;
		if (waiters > 0 && edge[1].tick > edge->tick)
			follow_edge(c, edge, edge[1].tick, waiters);
	}
}

struct run activity_example(const struct activity *activity)
{
	return (struct run){
		.state = activity->key.state,
		.syscall = activity->key.syscall,
		.kernel_stack = activity->stacks.first,
		.user_stack = activity->stacks.second,
		.resource = activity->resource.first,
		.flags = activity->resource.second,
	};
}

struct chains *chains_create(struct groups *groups)
{
	struct chains *c = g_new0(struct chains, 1);

	c->groups = groups;
	c->links = intern_create_for(struct link);
	c->activities = intern_create_for(struct activity);
	c->ballots = ballot_box_create();
	c->edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
	return c;
}

void chains_destroy(struct chains *c)
{
	g_array_unref(c->edges);
	intern_destroy(c->ballots);
	intern_destroy(c->activities);
	intern_destroy(c->links);
	g_free(c);
}
