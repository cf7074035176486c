// SPDX-License-Identifier: GPL-2.0
/* Walks from a waiter to its root at each tick, and counts the links. */
#include "analysis/chains.h"

#include "analysis/deadlock.h"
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
	bool firm; /* Each link is a hold, and each wait on the way a lasting one. */
};

static bool trail_visits(const struct trail *trail, u32 thread)
{
	for (u32 i = 0; thread && i < trail->length; i++) {
		if (trail->threads[i] == thread)
			return true;
	}
	return false;
}

static struct link *link_to(struct chains *c, const struct trail *trail,
			    const struct thread_ref *who, u32 thread,
			    enum waker_kind waker_kind)
{
	const struct profile *p = c->groups->sel->profile;
	u32 name = thread ? thread_name_at(p, thread, trail->tick) : who->name;
	struct link_key key = {
		.from = trail->via ? &trail->via->blame : &trail->wait->blame,
		.role = groups_role(c->groups, thread, name),
		.held = waker_kind == WAKER_UNKNOWN,
		.waker_kind = waker_kind,
	};
	struct link *link = intern_entry(c->links, &key);
	struct link **best = key.held ? &key.from->holder : &key.from->waker;

	link->wait = trail->wait;
	link->via = trail->via;
	link->samples += trail->weight;
	most_common_add(c->pair_counts, &link->thread_id, who->tid, name,
			trail->weight);
	if (!*best || link->samples > (*best)->samples)
		*best = link;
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
	link->seen += samples;
	most_common_add(c->pair_counts, &activity->stacks, run.kernel_stack,
			run.user_stack, samples);
	most_common_add(c->pair_counts, &activity->resource, run.resource,
			run.flags & (RUN_READER | RUN_WRITER), samples);
	if (!link->activity || activity->samples > link->activity->samples)
		link->activity = activity;
	return activity;
}

/* Returns NULL unless the wait was seen to end, and by what. */
static struct link *link_to_waker(struct chains *c, const struct trail *trail,
				  const struct run *run, u32 *thread)
{
	const struct profile *p = c->groups->sel->profile;
	const struct wake *wake = run->wake;
	struct thread_ref waker = {};
	struct link *link;

	if (!wake || wake->kind == WAKER_UNKNOWN)
		return NULL;
	/* An interrupt is never blamed on the task that it interrupted. */
	if (wake->kind == WAKER_THREAD)
		waker = wake->waker;
	*thread = thread_by_tid(p, waker.tid, run_end(run) - 1);
	link = link_to(c, trail, &waker, *thread, wake->kind);
	most_common_add(c->pair_counts, &link->wake_stacks, wake->kernel_stack,
			wake->user_stack, trail->weight);
	return link;
}

static void close_cycle(struct chains *c, const struct trail *trail)
{
	if (!trail->firm)
		return;
	trail->link->deadlock = true;
	c->deadlock = true;
	c->deadlock_tick = MAX(c->deadlock_tick, trail->tick);
}

/* Returns NULL if the holder is unknown, or is on the trail already. */
static struct link *link_to_holder(struct chains *c, const struct trail *trail,
				   u32 lock, u32 *thread)
{
	const struct profile *p = c->groups->sel->profile;
	const struct thread_ref *holder =
		resource_holder_at(p, lock, trail->tick);
	struct run run;

	if (!holder)
		return NULL;
	*thread = thread_by_tid(p, holder->tid, trail->tick);
	if (trail_visits(trail, *thread)) {
		close_cycle(c, trail);
		return NULL;
	}
	/* The owner was read just after this waiter took the lock. */
	if (thread_run_at(p, *thread, trail->tick, &run) && run.resource == lock &&
	    state_is_blocked(run.state) && !wait_is_lasting(p, &run))
		return NULL;
	return link_to(c, trail, holder, *thread, WAKER_UNKNOWN);
}

static bool was_held(const struct profile *p, const struct run *run)
{
	const GArray *holds = profile_resource(p, run->resource)->holds;
	u32 index = resource_hold_index(p, run->resource, run->tick);

	return holds && index < holds->len &&
	       g_array_index(holds, struct hold_record, index).tick <
		       run_end(run);
}

/* Who @run waits for, or NULL if the chain ends before it. */
static struct link *next_link(struct chains *c, const struct trail *trail,
			      const struct run *run, u32 *thread)
{
	const struct profile *p = c->groups->sel->profile;
	struct link *waker = link_to_waker(c, trail, run, thread);

	if (was_held(p, run))
		return link_to_holder(c, trail, run->resource, thread);
	/* A thread of the target is a better root than the timer that it awaits. */
	if (trail->length &&
	    (profile_thread(p, *thread)->outside || *thread == trail->waiter ||
	     trail_visits(trail, *thread)))
		return NULL;
	return waker;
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
	struct run run;

	thread_run_at(p, trail->waiter, trail->tick, &run);
	do {
		u32 thread = 0;
		struct link *link = next_link(c, trail, &run, &thread);

		if (!link)
			break;
		trail->link = link;
		trail->via = NULL;
		trail->threads[trail->length++] = thread;
		if (!thread_run_at(p, thread, trail->tick, &run) ||
		    run.state == STATE_LOST)
			break;
		trail->via = activity_of(c, link, &run, trail->weight);
		trail->firm &= link->key.held && wait_is_lasting(p, &run);
	} while (state_is_blocked(run.state) && trail->length < CHAIN_MAX_LENGTH);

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
			.firm = true,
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

void chains_add(struct chains *c, struct wait *wait, const struct run *run)
{
	struct span span = { run->tick, run->count, run->thread };

	if (!(run->wake && run->wake->kind) &&
	    !was_held(c->groups->sel->profile, run))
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
