// SPDX-License-Identifier: GPL-2.0
/* Chooses the findings, and words them. */
#include "output/verdict.h"

#include "analysis/stall.h"
#include "output/frames.h"
#include "output/hot_spot.h"
#include "output/phrases.h"
#include "output/screen.h"
#include "profile/pattern.h"
#include "profile/timeline.h"

/* Shares are of a group's time; loads are in threads, averaged over the ticks. */
#define MIN_WAIT_SHARE 0.1
#define MIN_CPU_SHARE 0.25
#define MIN_LOAD 0.1
#define BUSY_LOAD 0.75
/* Throttling is never meant, so a little of it outweighs the running. */
#define THROTTLED_WEIGHT 4
#define MAX_FINDINGS 2
#define MAX_DEADLOCKS 3

const char *const verdict_names[NR_VERDICTS] = {
	[VERDICT_EMPTY] = "empty",	   [VERDICT_IDLE] = "idle",
	[VERDICT_COMPUTING] = "computing", [VERDICT_QUEUEING] = "queueing",
	[VERDICT_THROTTLED] = "throttled", [VERDICT_STOPPED] = "stopped",
	[VERDICT_WAITING] = "waiting",	   [VERDICT_DEADLOCK] = "deadlock",
};

static const char *const openings[NR_VERDICTS] = {
	[VERDICT_COMPUTING] = "Mostly computing",
	[VERDICT_QUEUEING] = "Mostly queueing for a CPU",
	[VERDICT_THROTTLED] = "Throttled",
	[VERDICT_STOPPED] = "Stopped",
	[VERDICT_WAITING] = "Mostly waiting",
};

/* One way in which one group spends its time. */
struct finding {
	struct finding_key {
		const struct group *group;
		u64 kind;
	} key;
	u64 samples;
	double weight;
	const struct wait *wait; /* The greatest of the greatest cause. */
};

struct judge {
	const struct waits *waits;
	const struct profile *profile;
	struct verdict *verdict;
	struct intern *findings;
	u64 ticks;
	const struct group *on_cpu; /* The last whose hot spot was named. */
	bool only_timers; /* No thread waits for work in any other way. */
};

static struct finding *finding_of(struct judge *j, const struct group *group,
				  enum verdict_kind kind)
{
	return intern_entry(j->findings, &(struct finding_key){ group, kind });
}

/* A sleep is a delay, and not idleness, if it is in the way of some work. */
static bool is_delay(const struct judge *j, const struct wait *wait)
{
	const struct group *group = wait->group;

	if (wait->key.cause->key.kind != RESOURCE_TIMER)
		return false;
	if (share_of(group->awaiting, group->tally.samples) <= 1 - MIN_WAIT_SHARE)
		return true;
	return j->only_timers &&
	       (!group_never_ran(group) || j->waits->groups->nr_threads == 1);
}

static bool waits_only_for_timers(const struct waits *waits)
{
	for (u32 i = 0; i < waits->ranked->len; i++) {
		const struct wait *wait = waits->ranked->pdata[i];
		enum resource_kind kind = wait->key.cause->key.kind;

		if (wait->idle && kind != RESOURCE_TIMER &&
		    kind != RESOURCE_JOIN && kind != RESOURCE_CHILD &&
		    kind != RESOURCE_SIGNAL &&
		    share_of(wait->tally.samples, wait->group->tally.samples) >=
			    MIN_WAIT_SHARE)
			return false;
	}
	return true;
}

static void add_wait(struct judge *j, const struct wait *wait)
{
	enum state state = wait->key.cause->key.state;
	enum verdict_kind kind = VERDICT_WAITING;
	double weight = wait->weight;
	struct finding *finding;

	if (wait->deadlock || (wait->idle && !is_delay(j, wait)))
		return;
	if (state == STATE_STOPPED) {
		kind = VERDICT_STOPPED;
	} else if (state == STATE_RUNNABLE) {
		kind = VERDICT_THROTTLED;
		weight *= THROTTLED_WEIGHT;
	} else if (wait->idle && wait->group->key.idle) {
		weight *= MIN_WAIT_SHARE / wait->group->nr_threads;
	}

	finding = finding_of(j, wait->group, kind);
	finding->samples += wait->tally.samples;
	finding->weight += weight;
	if (!finding->wait ||
	    wait->key.cause->weight > finding->wait->key.cause->weight)
		finding->wait = wait;
}

static void add_cpu(struct judge *j, const struct group *group,
		    enum verdict_kind kind, u64 samples)
{
	struct finding *finding = finding_of(j, group, kind);

	finding->samples = samples;
	finding->weight = (double)samples;
}

static bool is_notable(const struct judge *j, const struct finding *finding)
{
	const struct tally *tally = &finding->key.group->tally;
	/* Lost samples must not make a busy thread look idle. */
	double share = share_of(finding->samples,
				tally->samples - tally->states[STATE_LOST]);
	double load = share_of(finding->samples, j->ticks);

	if (load < MIN_LOAD)
		return false;
	if (finding->wait)
		return share >= MIN_WAIT_SHARE || load >= BUSY_LOAD;
	return share >= MIN_CPU_SHARE || load >= BUSY_LOAD;
}

static int compare_findings(const void *a, const void *b)
{
	const struct finding *x = *(void *const *)a, *y = *(void *const *)b;

	return (x->weight < y->weight) - (x->weight > y->weight);
}

static void say_share(GString *text, const struct group *group, u64 samples)
{
	struct word share = word_percent(share_of(samples, group->tally.samples));

	if (group->nr_threads == 1)
		g_string_append_printf(text, "\"%s\" spends %s of its time ",
				       group->label, share.text);
	else
		g_string_append_printf(text,
				       "%s \"%s\" threads spend %s of their time ",
				       word_number(group->nr_threads).text,
				       group->label, share.text);
}

static void say_site(const struct judge *j, GString *text, u32 user_stack)
{
	u32 own = groups_call_site(j->waits->groups, user_stack);
	g_autofree char *site = frame_brief(profile_leaf(j->profile, own));

	if (own)
		g_string_append_printf(text, " at %s", site);
}

static void say_link(const struct judge *j, GString *text, const struct link *link)
{
	g_autofree char *who = link_text(j->profile, link);
	g_autofree char *doing = NULL;
	struct run run;

	g_string_append_printf(text, ", %s by %s",
			       link->key.held ? "held" : "woken", who);
	if (!link->activity || link->wait->idle)
		return;
	run = activity_example(link->activity);
	doing = doing_text(j->profile, &run);
	if (!link->key.held)
		g_string_append_printf(text, ", which meanwhile %s",
				       link->thread_id.nr_pairs == 1 ? "was" :
								       "were");
	else if (!g_str_has_prefix(doing, "in "))
		g_string_append(text, " while");
	g_string_append_printf(text, " %s", doing);
	if (!link->activity->blame.holder)
		say_site(j, text, run.user_stack);
}

static void say_wait(const struct judge *j, GString *text, const struct wait *wait)
{
	const struct cause *cause = wait->key.cause;
	const struct link *link = blame_link(&wait->blame);
	g_autofree char *what = wait_text(j->profile, wait);

	g_string_append_printf(text, "%s %s", preposition(cause->key.kind), what);
	if (!wait->blame.holder &&
	    share_of(wait->tally.samples, cause->tally.samples) > 0.9)
		say_site(j, text, wait->stacks.second);
	if (!link || cause->key.kind == RESOURCE_BLOCK_IO ||
	    !(link->key.held || link->key.waker_kind == WAKER_THREAD))
		return;
	do {
		say_link(j, text, link);
		link = link->activity ? link->activity->blame.holder : NULL;
	} while (link && 2 * link->samples > wait->tally.samples);
}

static void say_finding(struct judge *j, GString *text,
			const struct finding *finding)
{
	const struct group *group = finding->key.group;
	const struct wait *wait = finding->wait;
	g_autofree char *doing = NULL;
	struct run run;

	if (finding->key.kind == VERDICT_WAITING) {
		say_share(text, group, wait->key.cause->tally.samples);
		say_wait(j, text, wait);
	} else if (wait) {
		run = wait_example(wait);
		doing = doing_text(j->profile, &run);
		say_share(text, group, finding->samples);
		g_string_append(text, doing);
	} else {
		say_share(text, group, finding->samples);
		g_string_append(text, finding->key.kind == VERDICT_QUEUEING ?
					      "ready to run, without a CPU" :
					      "running");
		if (group != j->on_cpu)
			hot_spot_say(text, j->waits->groups, group);
		j->on_cpu = group;
	}
	if (wait)
		g_ptr_array_add(j->verdict->waits, (void *)wait);
}

static void add_sentence(struct judge *j, GString *text)
{
	g_string_append_c(text, '.');
	g_ptr_array_add(j->verdict->sentences, g_string_free(text, FALSE));
}

static void judge_deadlocks(struct judge *j)
{
	const GPtrArray *cycles = j->waits->deadlocks;

	for (u32 i = 0; i < MIN(cycles->len, MAX_DEADLOCKS); i++) {
		g_autofree char *cycle =
			deadlock_text(j->profile, cycles->pdata[i]);
		GString *text = g_string_new("Deadlock: ");

		g_string_append(text, cycle);
		if (i + 1 == MAX_DEADLOCKS && cycles->len > MAX_DEADLOCKS)
			g_string_append_printf(text, ". There are %u such cycles",
					       cycles->len);
		add_sentence(j, text);
		j->verdict->kind = VERDICT_DEADLOCK;
	}
}

/* Whether an earlier sentence named the group as the holder of a lock. */
static bool was_blamed(const struct judge *j, const struct group *group)
{
	for (u32 i = 0; i < j->verdict->waits->len; i++) {
		const struct wait *wait = j->verdict->waits->pdata[i];
		const struct link *holder = wait->blame.holder;

		if (holder && holder->key.role.stem == group->key.role.stem &&
		    holder->key.role.entry == group->key.role.entry)
			return true;
	}
	return false;
}

static void judge_findings(struct judge *j)
{
	const GPtrArray *groups = j->waits->groups->ranked;
	g_autoptr(GPtrArray) ranked = NULL;
	struct verdict *verdict = j->verdict;

	for (u32 i = 0; i < j->waits->ranked->len; i++)
		add_wait(j, j->waits->ranked->pdata[i]);
	for (u32 i = 0; i < groups->len; i++) {
		const struct group *group = groups->pdata[i];
		const u64 *states = group->tally.states;

		add_cpu(j, group, VERDICT_COMPUTING, states[STATE_RUNNING]);
		add_cpu(j, group, VERDICT_QUEUEING,
			states[STATE_RUNNABLE] - group->throttled.samples);
	}

	ranked = intern_sorted(j->findings, compare_findings);
	for (u32 i = 0;
	     i < ranked->len && verdict->sentences->len < MAX_FINDINGS; i++) {
		const struct finding *finding = ranked->pdata[i];
		bool first = !verdict->sentences->len;
		GString *text;

		if (!is_notable(j, finding) || was_blamed(j, finding->key.group))
			continue;
		/* A thread that merely sleeps is no news beside anything else. */
		if (!first && finding->wait && finding->wait->idle &&
		    finding->key.group->key.idle)
			continue;
		if (first)
			verdict->kind = finding->key.kind;
		text = g_string_new(first ? openings[verdict->kind] : "Also");
		g_string_append(text, ": ");
		say_finding(j, text, finding);
		add_sentence(j, text);
	}
}

static void judge_idle(struct judge *j)
{
	const GPtrArray *ranked = j->waits->ranked;
	GString *text =
		g_string_new("Idle: little time goes to locks, I/O or the CPU");
	const struct wait *most = NULL;

	for (u32 i = 0; i < ranked->len; i++) {
		const struct wait *wait = ranked->pdata[i];

		if (!most || wait->key.cause->tally.samples >
				     most->key.cause->tally.samples)
			most = wait;
	}
	if (most) {
		g_string_append(text, "; ");
		say_share(text, most->group, most->key.cause->tally.samples);
		say_wait(j, text, most);
		g_ptr_array_add(j->verdict->waits, (void *)most);
	}
	j->verdict->kind = VERDICT_IDLE;
	add_sentence(j, text);
}

static void judge_stall(struct judge *j)
{
	struct stall stall = stall_find(j->waits, j->verdict->waits);
	const struct wait *worst = stall.wait;
	g_autofree char *doing = NULL;
	g_autofree char *who = NULL;
	GString *text;

	if (!worst)
		return;
	doing = doing_text(j->profile, &worst->longest);
	who = thread_text(j->profile,
			  profile_thread(j->profile, worst->longest.thread)->tid,
			  worst->longest.name);
	text = g_string_new(worst->idle ? "Longest wait" : "Stall");
	g_string_append_printf(text, ": from %s, %s spent %s %s",
			       word_moment(wait_longest_since(j->profile, worst))
				       .text,
			       who, word_duration(worst->longest_ns).text, doing);
	say_site(j, text, worst->stacks.second);
	g_string_append_printf(text, "; its usual wait is %s",
			       word_duration(stall.usual_ns).text);
	add_sentence(j, text);
	g_ptr_array_add(j->verdict->waits, (void *)worst);
}

struct verdict *verdict_create(const struct waits *waits)
{
	const struct groups *groups = waits->groups;
	const struct selection *sel = groups->sel;
	struct intern *findings __destroy(intern) =
		intern_create_for(struct finding);
	struct verdict *verdict = g_new0(struct verdict, 1);
	struct judge judge = {
		.waits = waits,
		.profile = sel->profile,
		.verdict = verdict,
		.findings = findings,
		.ticks = recorded_ticks(sel->profile, sel->first_tick,
					sel->end_tick),
		.only_timers = waits_only_for_timers(waits),
	};

	verdict->sentences = g_ptr_array_new_with_free_func(g_free);
	verdict->waits = g_ptr_array_new();
	if (groups->all.samples == groups->all.states[STATE_LOST]) {
		add_sentence(
			&judge,
			g_string_new(
				sel->filtered ?
					"No samples: none passes the filters" :
					"No samples: nothing was recorded at any tick"));
		return verdict;
	}

	judge_deadlocks(&judge);
	judge_findings(&judge);
	if (!verdict->sentences->len)
		judge_idle(&judge);
	judge_stall(&judge);
	return verdict;
}

void verdict_destroy(struct verdict *verdict)
{
	g_ptr_array_unref(verdict->waits);
	g_ptr_array_unref(verdict->sentences);
	g_free(verdict);
}
