// SPDX-License-Identifier: GPL-2.0
/* Picks the best evidence for each edge: owners, facts, stacks and wake-ups. */
#include "analysis/graph.h"

#include <linux/futex.h>

#include "profile/descriptors.h"
#include "profile/timeline.h"

#define SEARCH_BUDGET 2000000
/* A queue is followed through this many waiters at the most. */
#define MAX_QUEUE 256
/* In percent, for all the competitors of one name together. */
#define MIN_COMPETITION 20

struct graph graph_of(const struct selection *sel)
{
	return (struct graph){ .sel = sel, .budget = SEARCH_BUDGET };
}

bool wait_is_lasting(const struct profile *p, const struct run *run)
{
	/* A long wait that has ended may have timed out. */
	return (run->flags & RUN_UNFINISHED) ||
	       (run->count > 2 && samples_seconds(p, run->count) >= 0.5);
}

const struct fact_record *facts_competitor(struct fact_set facts)
{
	const struct fact_record *first = fact_first(facts, FACT_COMPETITOR);
	u64 percent = 0;

	for_each_fact(facts, fact) {
		if (fact->kind == FACT_COMPETITOR &&
		    fact->who.name == first->who.name)
			percent += fact->value;
	}
	return percent >= MIN_COMPETITION ? first : NULL;
}

const struct fact_record *facts_limit(const struct profile *p,
				      struct fact_set facts, const char *names)
{
	for_each_fact(facts, fact) {
		if (fact->kind == FACT_LIMIT &&
		    function_is_among(profile_string(p, fact->name), names))
			return fact;
	}
	return NULL;
}

/* One run at one tick, and the edge that is sought for it. */
struct edge_search {
	struct graph *graph;
	const struct profile *profile;
	const struct run *run;
	u64 tick;
	struct fact_set facts;
	struct edge *edge;
};

static bool to_thread(const struct edge_search *s, enum relation relation,
		      struct thread_ref who)
{
	*s->edge = (struct edge){
		.relation = relation,
		.waker_kind = WAKER_THREAD,
		.who = who,
		.thread = thread_by_tid(s->profile, who.tid, s->tick),
	};
	return true;
}

static bool to_fact(const struct edge_search *s, enum relation relation,
		    const struct fact_record *fact)
{
	if (!fact)
		return false;
	to_thread(s, relation, fact->who);
	s->edge->fact = fact;
	if (!fact->who.tid)
		s->edge->waker_kind = WAKER_UNKNOWN;
	return true;
}

static bool was_held(const struct profile *p, const struct run *run)
{
	const GArray *holds = profile_resource(p, run->resource)->holds;
	u32 index = resource_hold_index(p, run->resource, run->tick);

	return holds && index < holds->len &&
	       g_array_index(holds, struct hold_record, index).tick <
		       run_end(run);
}

/* No other process can end a wait on such a futex. */
static bool is_private_futex(const struct profile *p, const struct run *run)
{
	return run->nr_args > 3 && run->args[1] & FUTEX_PRIVATE_FLAG &&
	       function_is_among(profile_string(p, run->syscall),
				 "futex futex_time64");
}

static bool to_owner(const struct edge_search *s)
{
	const struct profile *p = s->profile;
	const struct thread_ref *owner =
		resource_holder_at(p, s->run->resource, s->tick);
	struct run run;

	if (!owner)
		return false;
	if (owner->tgid != profile_thread(p, s->run->thread)->tgid &&
	    is_private_futex(p, s->run))
		return wait_is_lasting(p, s->run) &&
		       to_thread(s, RELATION_ORPHANED, *owner);
	to_thread(s, RELATION_HELD, *owner);
	/* The owner was read just after this waiter took the lock. */
	return !thread_run_at(p, s->edge->thread, s->tick, &run) ||
	       run.resource != s->run->resource ||
	       !state_is_blocked(run.state) || wait_is_lasting(p, &run);
}

/* A lock changes hands, so the waker overrules a holder found during another wait. */
static bool to_found_holder(const struct edge_search *s)
{
	const struct fact_record *holder = fact_first(s->facts, FACT_HOLDER);
	const struct run *run = s->run;

	if (holder && run->wake && run->wake->kind == WAKER_THREAD &&
	    run->wake->waker.tgid != holder->who.tgid &&
	    (holder->tick < run->tick || holder->tick > run_end(run)))
		return false;
	return to_fact(s, RELATION_HELD, holder);
}

static bool may_hold(const struct edge_search *s, u32 thread)
{
	const struct profile *p = s->profile;
	struct run run;

	if (profile_thread(p, thread)->tgid !=
		    profile_thread(p, s->run->thread)->tgid ||
	    !thread_run_at(p, thread, s->tick, &run) || run.kind == s->run->kind)
		return false;
	/* An interpreter lets go of its lock around every system call. */
	if (run_kind(s->run)->traits & WAIT_OPAQUE &&
	    (run.syscall || run_waits(&run)))
		return false;
	return recognise_holding(p->recogniser, s->run->kind, run.user_stack);
}

static u32 search_holder(const struct edge_search *s)
{
	struct graph *graph = s->graph;
	u32 found = graph->searched.thread;

	if (graph->searched.resource == s->run->resource &&
	    graph->searched.tick == s->tick)
		return found;
	if (!found || !may_hold(s, found)) {
		found = s->profile->threads->len - 1;
		graph->budget -= MIN(graph->budget, found);
		while (found && !may_hold(s, found))
			found--;
	}
	graph->searched.resource = s->run->resource;
	graph->searched.tick = s->tick;
	graph->searched.thread = found;
	return found;
}

static bool is_alone(const struct edge_search *s)
{
	const struct profile *p = s->profile;
	const struct thread *self = profile_thread(p, s->run->thread);

	for (u32 id = 1; id < p->threads->len && s->graph->budget; id++) {
		const struct thread *other = profile_thread(p, id);

		s->graph->budget--;
		if (other != self && other->tgid == self->tgid &&
		    thread_end_tick(p, id) > s->tick)
			return false;
	}
	return s->graph->budget && !self->outside && !p->clock.missed_threads;
}

/* For a lock that records no owner, the stacks may show who is inside it. */
static bool to_inferred_holder(const struct edge_search *s)
{
	const struct profile *p = s->profile;
	const struct run *run = s->run;
	u32 thread = 0;

	if (!(run_kind(run)->traits & WAIT_LOCK) || !s->graph->budget)
		return false;
	if (run_kind(run)->signs->holder)
		thread = search_holder(s);
	if (!thread && run->flags & RUN_UNFINISHED && is_private_futex(p, run) &&
	    !run->args[3] && run_length_ns(p, run) >= NSEC_PER_SEC / 2 &&
	    (recognise_holding(p->recogniser, run->kind, run->user_stack) > 1 ||
	     is_alone(s)))
		thread = run->thread;
	return thread && to_thread(s, RELATION_PROBABLY,
				   (struct thread_ref){
					   profile_thread(p, thread)->tid,
					   profile_thread(p, thread)->tgid,
					   thread_name_at(p, thread, s->tick) });
}

bool graph_waker(const struct graph *graph, const struct run *run,
		 struct edge *edge)
{
	const struct wake *wake = run->wake;

	if (!wake || wake->kind == WAKER_UNKNOWN)
		return false;
	*edge = (struct edge){ RELATION_WOKEN, wake->kind, .wake = wake };
	/* An interrupt is never blamed on the task that it interrupted. */
	if (wake->kind == WAKER_THREAD) {
		edge->who = wake->waker;
		edge->thread = thread_by_tid(graph->sel->profile,
					     wake->waker.tid, run_end(run) - 1);
	}
	return true;
}

static bool in_one_queue(const struct profile *p, const struct run *a,
			 const struct run *b)
{
	if (a->kind != b->kind ||
	    !(run_kind(a)->traits & (WAIT_THING | WAIT_LOCK)))
		return false;
	return (a->resource && a->resource == b->resource) ||
	       (run_kind(a)->traits & WAIT_OWN_WORD) ||
	       stack_alike(p, a->user_stack) == stack_alike(p, b->user_stack);
}

/* Waiters that hand a lock on to each other all wait for the one that has it. */
static bool to_head_of_queue(const struct edge_search *s)
{
	struct run run = *s->run, ahead;

	for (int i = 0; i < MAX_QUEUE; i++) {
		if (!graph_waker(s->graph, &run, s->edge) ||
		    s->edge->waker_kind != WAKER_THREAD)
			return false;
		if (!thread_run_at(s->profile, s->edge->thread, s->tick, &ahead) ||
		    !in_one_queue(s->profile, &run, &ahead))
			return true;
		run = ahead;
	}
	return false;
}

static bool to_peer(const struct edge_search *s)
{
	struct idle_judge *judge = s->graph->sel->idle;
	const struct fact_record *descriptor;

	if (!fact_first(s->facts, FACT_PEER) || run_awaits_work(judge, s->run))
		return false;
	if (run_judge(judge, s->run).grounds == GROUNDS_CHILD)
		return to_fact(s, RELATION_PEER,
			       run_watched_child(judge, s->run));
	/* A sleep that is in the way for any other reason is for no child. */
	if (run_kind(s->run)->finders & FIND_OWN_CHILDREN)
		return false;
	descriptor = run_awaited_descriptor(s->profile, s->run);
	for_each_fact(s->facts, fact) {
		if (fact->kind == FACT_PEER &&
		    (!descriptor || fact->name == descriptor->name))
			return to_fact(s, RELATION_PEER, fact);
	}
	return false;
}

static bool to_device(const struct edge_search *s)
{
	return to_fact(s, RELATION_DEVICE, fact_first(s->facts, FACT_DEVICE));
}

bool graph_edge(struct graph *graph, const struct run *run, u64 tick,
		struct edge *edge)
{
	const struct profile *p = graph->sel->profile;
	struct edge_search s = { graph, p, run, tick, run_facts(p, run), edge };

	if (run_is_throttled(run))
		return to_fact(&s, RELATION_LIMITED,
			       facts_limit(p, s.facts, "cpu.*"));
	if (run->state == STATE_RUNNABLE)
		return to_fact(&s, RELATION_COMPETES, facts_competitor(s.facts));
	if (!run_waits(run))
		return false;
	if (was_held(p, run))
		return to_owner(&s);
	return to_found_holder(&s) ||
	       to_fact(&s, RELATION_LIMITED, fact_first(s.facts, FACT_LIMIT)) ||
	       to_fact(&s, RELATION_COMPETES, facts_competitor(s.facts)) ||
	       to_inferred_holder(&s) || to_head_of_queue(&s) || to_peer(&s) ||
	       to_fact(&s, RELATION_PROBABLY,
		       fact_first(s.facts, FACT_LIKELY_HOLDER)) ||
	       to_device(&s) ||
	       (graph_waker(graph, run, edge) && edge->waker_kind != WAKER_THREAD);
}

u32 edge_name(const struct profile *p, const struct edge *edge, u64 tick)
{
	return edge->thread ? thread_name_at(p, edge->thread, tick) :
			      edge->who.name;
}

bool graph_may_lead_on(const struct graph *graph, const struct run *run)
{
	const struct profile *p = graph->sel->profile;

	return (run->wake && run->wake->kind) ||
	       run_kind(run)->traits & WAIT_LOCK || was_held(p, run) ||
	       (run_facts(p, run).count &&
		!run_awaits_work(graph->sel->idle, run));
}
