// SPDX-License-Identifier: GPL-2.0
/* Walks from each selected sample to its root, and joins equal neighbours. */
#include "analysis/critical.h"

#include "analysis/chains.h"
#include "analysis/cpu_index.h"
#include "analysis/follow.h"
#include "profile/timeline.h"

/* A walk from one sample to its root. */
struct root_walk {
	struct critical_cursor *cursor;
	const struct profile *profile;
	struct idle_judge *judge;
	u64 tick;

	struct critical_root root; /* So far. */
	u32 passed[CHAIN_MAX_LENGTH]; /* The threads before the root. */
	bool held_up; /* One of those waits for something other than work. */
	bool locked_out; /* One of those waits for a lock. */
	bool may_deadlock; /* Each of those is in a lasting wait for a lock that is held. */
};

static bool has_passed(const struct root_walk *w, u32 thread)
{
	for (u32 i = 0; i < w->root.hops; i++) {
		if (w->passed[i] == thread)
			return true;
	}
	return thread == w->root.whole.thread;
}

/* Some pools queue on a lock for their turn to wait for a connection. */
static bool awaits_turn(const struct root_walk *w, const struct edge *edge,
			const struct run *next)
{
	const struct run *run = &w->root.whole;
	struct groups *groups = w->cursor->groups;

	if (!(run_kind(next)->traits & WAIT_INPUT) ||
	    !run_awaits_work(w->judge, next))
		return false;
	return run_judge(w->judge, run).grounds == GROUNDS_HANDED_ON ||
	       (edge->relation == RELATION_HELD &&
		run_kind(run)->traits & WAIT_THING &&
		groups_role(groups, run->thread, run->name).stem ==
			groups_role(groups, next->thread, next->name).stem);
}

static bool is_idle(const struct root_walk *w)
{
	return !w->held_up && run_awaits_work(w->judge, &w->root.whole);
}

/* Moves on to the thread at the end of @edge, if the path leads there. */
static bool step(struct root_walk *w, const struct edge *edge)
{
	struct critical_root *root = &w->root;
	bool idle = is_idle(w);
	struct run next;

	/* A competitor is in the way whichever of its lines it runs. */
	if (edge->relation == RELATION_COMPETES ||
	    has_passed(w, edge->thread) || root->hops == CHAIN_MAX_LENGTH ||
	    !edge_follow(w->profile, &root->whole, edge, w->tick, &next))
		return false;
	/* What a client does between its requests does not slow a server. */
	if (idle && profile_thread(w->profile, next.thread)->outside)
		return false;

	if (!idle && !awaits_turn(w, edge, &next)) {
		w->held_up = true;
		w->locked_out |= run_kind(&root->whole)->traits & WAIT_LOCK;
	}
	w->may_deadlock &= edge->relation == RELATION_HELD &&
			   wait_is_lasting(w->profile, &root->whole);
	w->passed[root->hops++] = root->whole.thread;
	root->whole = next;
	return true;
}

/*
 * A thread that queues in a system call has just been woken, or has woken another
 * that took its CPU. Either way the time goes to that CPU's thread, and not to the
 * call. One that is preempted in its own code keeps its stack: its share of the
 * CPU is fair, so it would queue less if that code did less.
 */
static bool yields_to_cpu_user(const struct run *run)
{
	return run->state == STATE_RUNNABLE && !run_is_throttled(run) &&
	       run->syscall;
}

static void step_to_cpu_user(struct root_walk *w)
{
	struct critical_cursor *c = w->cursor;
	struct critical_root *root = &w->root;
	struct run next;

	c->cpu_index = c->cpu_index ?: cpu_index_create(w->profile);
	if (!thread_run_at(w->profile,
			   cpu_index_find(c->cpu_index, root->whole.cpu, w->tick),
			   w->tick, &next))
		return;
	root->whole = next;
	root->hops++;
	root->took_cpu = true;
}

/* Whether the thread waits for nobody: only for time to pass, or for the kernel. */
static bool is_own_doing(const struct root_walk *w, const struct edge *edge)
{
	const struct run *run = &w->root.whole;

	if (run_kind(run)->traits & WAIT_MESSENGER)
		return true;
	if (edge && edge->waker_kind == WAKER_THREAD)
		return false;
	if (run_kind(run)->traits & WAIT_SLEEP)
		return true;
	return edge && edge->waker_kind == WAKER_TIMER &&
	       run_judge(w->judge, run).class != WAIT_BLOCKED;
}

/* Sets the root's other fields too. @edge is the one that led nowhere, or NULL. */
static enum root_kind classify_wait(struct root_walk *w, const struct edge *edge)
{
	struct critical_root *root = &w->root;
	const struct run *run = &root->whole;

	if (is_idle(w) && !(run_kind(run)->traits & WAIT_SLEEP))
		return ROOT_IDLE;
	if (edge && (edge->relation == RELATION_LIMITED ||
		     edge->relation == RELATION_COMPETES ||
		     edge->relation == RELATION_DEVICE)) {
		root->fact = edge->fact;
		return edge->relation == RELATION_LIMITED ? ROOT_LIMIT :
							    ROOT_DEVICE;
	}
	if (run_is_throttled(run))
		return ROOT_LIMIT;
	if (run_kind(run)->traits & WAIT_MESSENGER)
		root->fact = fact_first(run_facts(w->profile, run), FACT_DEVICE);
	if (root->fact)
		return ROOT_DEVICE;
	if (is_own_doing(w, edge))
		return ROOT_THREAD;
	if (edge && has_passed(w, edge->thread))
		return w->may_deadlock && edge->relation == RELATION_HELD &&
				       wait_is_lasting(w->profile, run) ?
			       ROOT_DEADLOCK :
			       ROOT_UNKNOWN;
	/*
	 * To keep a lock while waiting for work is the holder's fault. Any other
	 * party that is idle may have passed the work on to one that is not seen.
	 */
	if (run_awaits_work(w->judge, run))
		return w->locked_out ? ROOT_THREAD : ROOT_UNKNOWN;
	if (edge && edge->waker_kind == WAKER_THREAD &&
	    edge->relation != RELATION_ORPHANED &&
	    !edge_is_messenger(w->profile, run, edge))
		root->unsampled = edge->who;
	return ROOT_UNKNOWN;
}

static enum root_kind classify(struct root_walk *w, const struct edge *edge)
{
	const struct run *run = &w->root.whole;

	if (run->state == STATE_LOST)
		return ROOT_LOST;
	if (run->state == STATE_RUNNING)
		return ROOT_THREAD;
	if (run->state == STATE_RUNNABLE && !run_is_throttled(run)) {
		w->root.fact = edge ? edge->fact : NULL;
		return ROOT_CPU;
	}
	return classify_wait(w, edge);
}

static struct critical_root root_at(struct critical_cursor *c, u64 tick)
{
	struct root_walk w = {
		.cursor = c,
		.profile = c->groups->sel->profile,
		.judge = c->groups->sel->idle,
		.tick = tick,
		.root.whole = c->selected.whole,
		.may_deadlock = true,
	};
	struct edge edge;
	bool found;

	w.root.whole.name = c->selected.run.name;
	do
		found = w.root.whole.state != STATE_RUNNING &&
			graph_edge(&c->graph, &w.root.whole, tick, &edge);
	while (found && step(&w, &edge));
	if (yields_to_cpu_user(&w.root.whole))
		step_to_cpu_user(&w);
	w.root.kind = classify(&w, found ? &edge : NULL);
	return w.root;
}

static bool same_root(const struct critical_root *a,
		      const struct critical_root *b)
{
	return a->kind == b->kind && a->hops == b->hops &&
	       a->took_cpu == b->took_cpu && a->fact == b->fact &&
	       a->whole.thread == b->whole.thread &&
	       a->whole.tick == b->whole.tick && a->whole.name == b->whole.name &&
	       a->unsampled.tid == b->unsampled.tid;
}

static bool next_selected(struct critical_cursor *c, struct run_cursor *runs)
{
	while (run_cursor_next(runs)) {
		if (!c->only || groups_find(c->groups, &runs->run) == c->only)
			return true;
	}
	return false;
}

/* Whether the root of a run can differ from one tick to the next. */
static bool may_vary(const struct critical_cursor *c, const struct run *whole)
{
	if (!state_is_blocked(whole->state))
		return yields_to_cpu_user(whole);
	return graph_may_lead_on(&c->graph, whole);
}

/* A number below @count, by a hash of @seed, so that no period can hide. */
static u64 pick(u64 seed, u64 count)
{
	u64 hash = seed + 1;

	for (int round = 0; round < 2; round++) {
		hash *= 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	}
	return hash % count;
}

static void set_piece(struct critical_cursor *c, u64 tick, u64 count)
{
	c->run = c->root.whole;
	c->run.tick = tick;
	c->run.count = count;
	selection_trim(c->groups->sel, &c->run);
}

/* Takes strides from @c->tick for as long as they have the same root. */
static void take_piece(struct critical_cursor *c, u64 stride)
{
	u64 first = c->tick, end = run_end(&c->selected.run);
	u64 salt = (u64)c->selected.run.thread << 40;

	while (c->tick < end) {
		u64 count = MIN(stride, end - c->tick);

		if (!c->looked_ahead)
			c->ahead =
				root_at(c, c->tick + pick(c->tick ^ salt, count));
		c->looked_ahead = c->tick > first &&
				  !same_root(&c->root, &c->ahead);
		if (c->looked_ahead)
			break;
		c->root = c->ahead;
		c->tick += count;
	}
	set_piece(c, first, c->tick - first);
}

/* False, and done with the run, if the next stride's sample is in a later one. */
static bool draw_piece(struct critical_cursor *c)
{
	const struct run *run = &c->selected.run;
	u64 count = MIN(c->stride, c->varying - c->stratum);
	u64 offset = count ? c->stratum + pick(c->stratum, count) - c->passed :
			     run->count;

	if (offset >= run->count) {
		c->passed += run->count;
		c->tick = run_end(run);
		return false;
	}
	c->stratum += count;
	c->root = root_at(c, run->tick + offset);
	set_piece(c, run->tick + offset, count);
	return true;
}

void critical_cursor_end(struct critical_cursor *c)
{
	g_clear_pointer(&c->cpu_index, g_array_unref);
}

bool critical_cursor_next(struct critical_cursor *c)
{
	for (;;) {
		bool varies;

		if (c->tick == run_end(&c->selected.run)) {
			if (!next_selected(c, &c->selected)) {
				critical_cursor_end(c);
				return false;
			}
			c->tick = c->selected.run.tick;
		}
		varies = may_vary(c, &c->selected.whole);
		if (!varies || !c->drawn) {
			take_piece(c, varies ? c->stride : UINT64_MAX);
			return true;
		}
		if (draw_piece(c))
			return true;
	}
}

static struct critical_cursor
cursor_within(struct groups *groups, const struct group *only, u64 max_followed)
{
	struct critical_cursor c = {
		.selected = selection_runs(groups->sel),
		.groups = groups,
		.only = only,
		.graph = graph_of(groups->sel),
	};
	struct run_cursor runs = c.selected;

	while (next_selected(&c, &runs)) {
		if (may_vary(&c, &runs.whole))
			c.varying += runs.run.count;
	}
	c.stride = c.varying ? (c.varying - 1) / max_followed + 1 : 1;
	return c;
}

struct critical_cursor critical_pieces(struct groups *groups,
				       const struct group *only)
{
	return cursor_within(groups, only, CRITICAL_MAX_FOLLOWED);
}

struct critical_cursor critical_draws(struct groups *groups,
				      const struct group *only)
{
	struct critical_cursor c =
		cursor_within(groups, only, CHAIN_MAX_FOLLOWED);

	c.drawn = c.stride > 1;
	return c;
}
