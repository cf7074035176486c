// SPDX-License-Identifier: GPL-2.0
/* Weighs each group's waits and its use of the CPU against each other. */
#include "analysis/verdict.h"

#include "profile/descriptors.h"
#include "profile/timeline.h"

/* Shares are of a group's time; loads are in threads, averaged over the ticks. */
#define MIN_WAIT_SHARE 0.1
#define MIN_CPU_SHARE 0.25
#define MIN_LOAD 0.1
#define BUSY_LOAD 0.75
/* Throttling is never intended, so a little of it outweighs the running. */
#define THROTTLED_WEIGHT 4
#define BRAKE_WEIGHT 2

const char *const verdict_names[NR_VERDICTS] = {
	[VERDICT_EMPTY] = "empty",	   [VERDICT_IDLE] = "idle",
	[VERDICT_COMPUTING] = "computing", [VERDICT_QUEUEING] = "queueing",
	[VERDICT_THROTTLED] = "throttled", [VERDICT_STOPPED] = "stopped",
	[VERDICT_WAITING] = "waiting",	   [VERDICT_DEADLOCK] = "deadlock",
	[VERDICT_UNKNOWN] = "unknown",
};

/* How much a candidate says. Weights are compared only within one of these. */
enum certainty {
	CERTAIN,
	SUSPECT, /* It counts as certain unless some wait is known to be blocked. */
	DOUBTFUL,
	HARMLESS, /* Threads that do nothing but sleep. */
};

struct candidate {
	struct candidate_key {
		const struct group *group;
		u32 kind;
		u32 certainty;
	} key;
	enum certainty certainty;
	u64 samples;
	double weight;
	const struct wait *wait; /* The greatest of the greatest cause. */
};

/* The waits of all groups for one lock, or for one trouble of the machine. */
struct trouble {
	struct trouble_key {
		u32 kind;
		u32 resource;
	} key;
	double weight;
};

struct judge {
	const struct waits *waits;
	const struct profile *profile;
	struct verdict *verdict;
	struct intern *candidates;
	struct intern *troubles;
	bool only_sleeps; /* No thread waits for work in any other way. */
	bool takes_input; /* Some thread waits for work from outside. */
};

/* @amount as it would be had none of the group's samples been lost. */
static double scaled_for_loss(const struct group *group, double amount)
{
	return amount * group_share(group, group->tally.samples);
}

static bool is_large(const struct wait *wait)
{
	return group_share(wait->group, wait->tally.samples) >= MIN_WAIT_SHARE;
}

/* A role that could not be learnt must not make a housekeeper's naps a delay. */
static bool may_await_work(const struct wait *wait)
{
	return wait->idle || wait->judgement.grounds == GROUNDS_NO_ROLE;
}

static bool only_sleeps(const struct waits *waits)
{
	for (u32 i = 0; i < waits->ranked->len; i++) {
		const struct wait *wait = waits->ranked->pdata[i];
		enum resource_kind kind = wait->key.resource_kind;

		if (may_await_work(wait) &&
		    !(wait_kind(wait)->traits & WAIT_SLEEP) &&
		    kind != RESOURCE_JOIN && kind != RESOURCE_CHILD &&
		    kind != RESOURCE_SIGNAL && is_large(wait))
			return false;
	}
	return true;
}

static bool takes_input(const struct waits *waits)
{
	for (u32 i = 0; i < waits->ranked->len; i++) {
		const struct wait *wait = waits->ranked->pdata[i];

		if (may_await_work(wait) &&
		    wait_kind(wait)->traits & WAIT_INPUT && is_large(wait))
			return true;
	}
	return false;
}

/* A sleep is a delay, and not idleness, if it is in the way of some work. */
static bool is_delay(const struct judge *j, const struct wait *wait)
{
	const struct group *group = wait->group;

	if (!(wait_kind(wait)->traits & WAIT_SLEEP))
		return false;
	/* On a crowded machine even a housekeeper queues after each nap. */
	if (1 - group_share(group, group->awaiting +
					   group->tally.states[STATE_RUNNABLE]) >=
	    (j->takes_input ? MIN_CPU_SHARE : MIN_WAIT_SHARE))
		return true;
	return j->only_sleeps &&
	       (!group_never_ran(group) || wait->age_ns < NSEC_PER_SEC ||
		j->waits->groups->nr_threads == 1);
}

/* The key's kind is 0 if nothing shows whether other groups wait for the same thing. */
static struct trouble_key trouble_of(const struct profile *p,
				     const struct wait *wait)
{
	u32 traits = wait_kind(wait)->traits;

	if (wait->judgement.class != WAIT_BLOCKED || !is_large(wait))
		return (struct trouble_key){};
	if (traits & WAIT_BRAKE || wait->key.state == STATE_STOPPED)
		return (struct trouble_key){ .kind = wait->kind };
	if (*profile_resource(p, wait->resource.first)->name)
		return (struct trouble_key){ wait->kind, wait->resource.first };
	return (struct trouble_key){};
}

static struct trouble *trouble_at(const struct judge *j, const struct wait *wait)
{
	struct trouble_key key = trouble_of(j->profile, wait);

	return key.kind ? intern_entry(j->troubles, &key) : NULL;
}

static enum verdict_kind kind_of(const struct judge *j, const struct wait *wait)
{
	const struct link *first = wait->blame.next;

	if (wait->key.state == STATE_STOPPED)
		return VERDICT_STOPPED;
	if (wait->key.state == STATE_RUNNABLE ||
	    (first && first->key.relation == RELATION_LIMITED &&
	     *first->key.role.entry))
		return VERDICT_THROTTLED;
	if (wait->judgement.class == WAIT_UNKNOWN &&
	    !(wait_kind(wait)->traits & WAIT_SLEEP && !j->takes_input))
		return VERDICT_UNKNOWN;
	return VERDICT_WAITING;
}

static enum certainty certainty_of(const struct wait *wait)
{
	if (wait->judgement.class == WAIT_BLOCKED)
		return CERTAIN;
	if (wait->idle)
		return wait->group->key.idle ? HARMLESS : SUSPECT;
	return wait->judgement.grounds == GROUNDS_BELOW_IDLE_POINT ? SUSPECT :
								     DOUBTFUL;
}

static struct candidate *candidate_of(struct judge *j, const struct group *group,
				      enum verdict_kind kind,
				      enum certainty certainty)
{
	struct candidate *candidate =
		intern_entry(j->candidates,
			     &(struct candidate_key){ group, kind, certainty });

	candidate->certainty = certainty;
	return candidate;
}

/* What holds a thread back says more than the I/O that it then waits for. */
static double explanatory_weight(const struct wait *wait)
{
	return wait->cause->weight *
	       (wait_kind(wait)->traits & WAIT_BRAKE ? BRAKE_WEIGHT : 1);
}

static void add_wait(struct judge *j, const struct wait *wait)
{
	struct trouble *trouble = trouble_at(j, wait);
	double weight = scaled_for_loss(wait->group, wait->weight);
	struct candidate *candidate;

	if (wait->deadlock ||
	    (judgement_is_calm(wait->judgement) && !is_delay(j, wait)))
		return;
	if (wait->key.state == STATE_RUNNABLE)
		weight *= THROTTLED_WEIGHT;
	if (trouble)
		trouble->weight += weight;

	candidate = candidate_of(j, wait->group, kind_of(j, wait),
				 certainty_of(wait));
	candidate->samples += wait->tally.samples;
	candidate->weight += weight;
	if (!candidate->wait ||
	    explanatory_weight(wait) > explanatory_weight(candidate->wait))
		candidate->wait = wait;
}

static void add_cpu(struct judge *j, const struct group *group,
		    enum verdict_kind kind, u64 samples)
{
	struct candidate *candidate = candidate_of(j, group, kind, CERTAIN);

	candidate->samples = samples;
	candidate->weight = scaled_for_loss(group, (double)samples);
}

static bool is_notable(const struct judge *j, const struct candidate *candidate)
{
	const struct group *group = candidate->key.group;
	double share = group_share(group, candidate->samples);
	double load = scaled_for_loss(group, share_of(candidate->samples,
						      j->verdict->ticks));

	if (load < MIN_LOAD)
		return false;
	if (candidate->wait)
		return share >= MIN_WAIT_SHARE || load >= BUSY_LOAD;
	/* Every wake-up queues for a moment, and many such moments add up. */
	if (candidate->key.kind == VERDICT_QUEUEING && share < MIN_WAIT_SHARE)
		return false;
	return share >= MIN_CPU_SHARE || load >= BUSY_LOAD;
}

static bool chain_passes(const struct wait *wait, const struct role *role)
{
	for (const struct link *link = wait->blame.next; link;
	     link = link_onward(link)) {
		if (link->activity && role_equal(&link->key.role, role))
			return true;
	}
	return false;
}

/*
 * Many a main() starts its workers and its children, and then only waits. That is
 * no finding if the wait for a child is a mere inference beside the certain finding
 * of another group, or if that group's chain leads to the child anyway.
 */
static bool is_redundant_parent(const GPtrArray *notable,
				const struct candidate *c)
{
	if (!c->wait || !wait_is_for_child(c->wait))
		return false;
	for (u32 i = 0; i < notable->len; i++) {
		const struct candidate *other = notable->pdata[i];
		const struct link *child = c->wait->blame.next;

		if (other->certainty != CERTAIN ||
		    other->key.group == c->key.group ||
		    (other->wait && wait_is_for_child(other->wait)))
			continue;
		if (c->wait->judgement.grounds == GROUNDS_CHILD ||
		    (child && other->wait &&
		     chain_passes(other->wait, &child->key.role)))
			return true;
	}
	return false;
}

static void promote_suspects(GPtrArray *notable)
{
	struct candidate **all = (struct candidate **)notable->pdata;

	for (u32 i = 0; i < notable->len; i++) {
		if (all[i]->wait && all[i]->certainty == CERTAIN)
			return;
	}
	for (u32 i = 0; i < notable->len; i++) {
		if (all[i]->certainty == SUSPECT)
			all[i]->certainty = CERTAIN;
	}
}

static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *x = *(void *const *)a, *y = *(void *const *)b;

	return (int)x->certainty - (int)y->certainty ?:
		       (x->weight < y->weight) - (x->weight > y->weight);
}

static GPtrArray *rank_candidates(struct judge *j)
{
	const GPtrArray *groups = j->waits->groups->ranked;
	GPtrArray *ranked = g_ptr_array_new();
	bool by_cause = j->verdict->causes;

	for (u32 i = 0; !by_cause && i < j->waits->ranked->len; i++)
		add_wait(j, j->waits->ranked->pdata[i]);
	for (u32 i = 0; i < groups->len; i++) {
		const struct group *group = groups->pdata[i];
		const u64 *states = group->tally.states;

		add_cpu(j, group, VERDICT_COMPUTING, states[STATE_RUNNING]);
		if (!by_cause)
			add_cpu(j, group, VERDICT_QUEUEING,
				states[STATE_RUNNABLE] - group->throttled.samples);
	}
	for (u32 id = 1; id <= intern_count(j->candidates); id++) {
		struct candidate *c = intern_at(j->candidates, id);
		const struct trouble *trouble =
			c->wait ? trouble_at(j, c->wait) : NULL;

		if (!is_notable(j, c))
			continue;
		if (trouble)
			c->weight = MAX(c->weight, trouble->weight);
		g_ptr_array_add(ranked, c);
	}
	for (u32 i = ranked->len; i--;) {
		if (is_redundant_parent(ranked, ranked->pdata[i]))
			g_ptr_array_remove_index(ranked, i);
	}
	promote_suspects(ranked);
	g_ptr_array_sort(ranked, compare_candidates);
	return ranked;
}

/* Whether @c is only a link of a chain that has been told, or shares its cause. */
static bool was_told(const struct judge *j, const struct candidate *c)
{
	const GPtrArray *told = j->verdict->told;

	for (u32 i = 0; i < told->len; i++) {
		const struct wait *wait = told->pdata[i];

		if (c->wait == wait ||
		    chain_passes(wait, &c->key.group->key.role))
			return true;
		if (c->wait && trouble_at(j, wait) &&
		    trouble_at(j, wait) == trouble_at(j, c->wait))
			return true;
	}
	return false;
}

/* A chain that passes through @c's group says all that @c does, and more. */
static const struct candidate *furthest_victim(const GPtrArray *ranked,
					       const struct candidate *c)
{
	for (u32 i = 0; c->wait && i < ranked->len; i++) {
		const struct candidate *other = ranked->pdata[i];
		const struct link *link =
			other->wait ? other->wait->blame.next : NULL;

		if (link && link->activity && other->certainty == CERTAIN &&
		    other->key.group != c->key.group &&
		    role_equal(&link->key.role, &c->key.group->key.role) &&
		    2 * other->weight >= c->weight)
			return other;
	}
	return c;
}

static u32 count_others(const struct judge *j, const struct wait *wait)
{
	const struct trouble *trouble = trouble_at(j, wait);
	u32 threads = 0;

	for (u32 i = 0; trouble && i < j->waits->ranked->len; i++) {
		const struct wait *other = j->waits->ranked->pdata[i];

		if (other->group != wait->group && trouble_at(j, other) == trouble)
			threads += other->nr_threads;
	}
	return threads;
}

/* Spinning and thrashing keep a CPU busy, but they are not computing. */
static void study_cpu(const struct judge *j, struct finding *f)
{
	const struct wait_kind *kind;
	struct fact_set facts;

	f->state = f->kind == VERDICT_QUEUEING ? STATE_RUNNABLE : STATE_RUNNING;
	f->spot = hot_spot_of(j->waits->groups, f->group);
	facts = run_facts(j->profile, &f->spot.latest);
	kind = f->spot.kernel_share >= MOSTLY_IN_KERNEL ? f->spot.kind : NULL;

	if (f->state == STATE_RUNNABLE) {
		f->limit = facts_limit(j->profile, facts, "affinity");
	} else if (kind && kind->traits & WAIT_LOCK) {
		f->kind = VERDICT_WAITING;
		f->samples = f->spot.kind_samples;
	} else if (kind) {
		f->limit = facts_limit(j->profile, facts, "*memory*");
	}
	if (f->state == STATE_RUNNING && f->limit && f->limit->scope)
		f->kind = VERDICT_THROTTLED;
}

static void add_finding(struct judge *j, const struct candidate *c)
{
	struct verdict *verdict = j->verdict;
	struct finding *f = &verdict->findings[verdict->nr_findings++];

	*f = (struct finding){ c->key.kind, c->key.group, c->samples,
			       .wait = c->wait };
	if (!c->wait) {
		study_cpu(j, f);
		return;
	}
	f->samples = c->wait->cause->tally.samples;
	f->other_samples = c->samples - MIN(c->samples, f->samples);
	f->nr_others = count_others(j, c->wait);
	g_ptr_array_add(verdict->told, (void *)c->wait);
}

static void choose_findings(struct judge *j)
{
	g_autoptr(GPtrArray) ranked = rank_candidates(j);
	struct verdict *verdict = j->verdict;
	u32 said = MIN(j->waits->deadlocks->len, MAX_FINDINGS);

	for (u32 i = 0; i < ranked->len && said < MAX_FINDINGS; i++) {
		const struct candidate *c = ranked->pdata[i];

		if (!said)
			c = furthest_victim(ranked, c);
		if (was_told(j, c))
			continue;
		/* After a certain finding, a sleep or an unknown wait is left out. */
		if (said && c->certainty != CERTAIN &&
		    (c->wait->idle || (c->certainty == DOUBTFUL &&
				       verdict->kind != VERDICT_UNKNOWN)))
			continue;
		add_finding(j, c);
		if (!said++)
			verdict->kind = verdict->findings[0].kind;
	}
}

/* Where work comes in says more than how many threads await it. */
static bool is_better_example(const struct wait *a, const struct wait *b)
{
	bool a_input = wait_kind(a)->traits & WAIT_INPUT;
	bool b_input = wait_kind(b)->traits & WAIT_INPUT;

	if (a_input != b_input)
		return a_input;
	if (a_input && group_is_main(a->group) != group_is_main(b->group))
		return group_is_main(a->group);
	return a->cause->tally.samples > b->cause->tally.samples;
}

static void study_idleness(struct verdict *verdict)
{
	const GPtrArray *ranked = verdict->waits->ranked;

	for (u32 i = 0; i < ranked->len; i++) {
		const struct wait *wait = ranked->pdata[i];

		if (!is_large(wait))
			continue;
		if (wait->judgement.class == WAIT_UNKNOWN)
			verdict->nr_unexplained += wait->nr_threads;
		if (!wait->idle)
			continue;
		verdict->by_depth_alone |= wait->judgement.grounds ==
					   GROUNDS_DEPTH_ALONE;
		if (wait->judgement.grounds == GROUNDS_JUST_SENT)
			verdict->just_sent =
				run_awaited_descriptor(verdict->waits->groups
							       ->sel->profile,
						       &wait->longest);
		if (wait_kind(wait)->blind_spot)
			verdict->blind = wait;
		if (!verdict->idlest || is_better_example(wait, verdict->idlest))
			verdict->idlest = wait;
	}
	if (verdict->idlest)
		g_ptr_array_add(verdict->told, (void *)verdict->idlest);
}

static enum verdict_kind kind_of_cause(const struct root_cause *cause)
{
	if (cause->kind == CAUSE_CPU)
		return VERDICT_QUEUEING;
	if (cause->kind == CAUSE_LIMIT || run_is_throttled(&cause->waiter))
		return VERDICT_THROTTLED;
	return cause->waiter.state == STATE_STOPPED ? VERDICT_STOPPED :
						      VERDICT_WAITING;
}

static void judge_many(struct judge *j)
{
	struct verdict *verdict = j->verdict;
	const struct root_cause *first;
	const GPtrArray *ranked;

	verdict->causes = root_causes_create(j->waits);
	ranked = verdict->causes->ranked;
	choose_findings(j);
	for (u32 i = 0; i < MIN(ranked->len, MAX_ROOT_CAUSES); i++) {
		const struct root_cause *cause = ranked->pdata[i];

		if (cause->wait)
			g_ptr_array_add(verdict->told, (void *)cause->wait);
	}
	first = ranked->len ? ranked->pdata[0] : NULL;
	if (verdict->kind == VERDICT_IDLE &&
	    interrupt_load_is_heavy(interrupt_load_of(j->waits->groups->sel)))
		verdict->kind = VERDICT_COMPUTING;
	if (first && verdict->kind != VERDICT_DEADLOCK &&
	    (first->severity > SEVERITY_MINOR || verdict->kind == VERDICT_IDLE))
		verdict->kind = kind_of_cause(first);
}

struct verdict *verdict_create(const struct waits *waits)
{
	const struct groups *groups = waits->groups;
	const struct selection *sel = groups->sel;
	struct intern *candidates __destroy(intern) =
		intern_create_for(struct candidate);
	struct intern *troubles __destroy(intern) =
		intern_create_for(struct trouble);
	struct verdict *verdict = g_new0(struct verdict, 1);
	struct judge judge = {
		waits,	  sel->profile,	      verdict,		 candidates,
		troubles, only_sleeps(waits), takes_input(waits)
	};

	verdict->waits = waits;
	verdict->ticks =
		recorded_ticks(sel->profile, sel->first_tick, sel->end_tick);
	verdict->told = g_ptr_array_new();
	if (groups->all.samples == groups->all.states[STATE_LOST])
		return verdict;

	verdict->kind = waits->deadlocks->len ? VERDICT_DEADLOCK : VERDICT_IDLE;
	if (groups->many_programs) {
		judge_many(&judge);
		return verdict;
	}
	choose_findings(&judge);
	if (verdict->kind == VERDICT_IDLE)
		study_idleness(verdict);
	verdict->stall = stall_find(waits, verdict->told);
	if (verdict->stall.wait)
		g_ptr_array_add(verdict->told, (void *)verdict->stall.wait);
	return verdict;
}

void verdict_destroy(struct verdict *verdict)
{
	g_clear_pointer(&verdict->causes, root_causes_destroy);
	g_ptr_array_unref(verdict->told);
	g_free(verdict);
}
