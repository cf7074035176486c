// SPDX-License-Identifier: GPL-2.0
/* Gives each finding an opening and a subject, and says what it leaves in doubt. */
#include "output/finding_clauses.h"

#include "output/cpu_clauses.h"
#include "output/phrases.h"
#include "output/screen.h"
#include "profile/names.h"

#define MOSTLY 0.5
#define WHOLLY 0.95
/* In CPUs: with less running than this, "nothing runs". */
#define STILL 0.05

/* Whether some of the group's threads are always in the wait, and the rest never. */
static bool is_of_some(const struct verdict *verdict, const struct finding *f)
{
	const struct wait *wait = f->wait;

	return wait && !verdict_is_instant(verdict) &&
	       wait->tally.samples == f->samples &&
	       wait->nr_threads < f->group->nr_threads &&
	       share_of(f->samples, wait->nr_threads * verdict->ticks) >= WHOLLY;
}

/* Of the time of the threads that the sentence is about. */
static double share_told(const struct verdict *verdict, const struct finding *f)
{
	if (is_of_some(verdict, f))
		return share_of(f->samples, f->wait->nr_threads * verdict->ticks);
	return group_share(f->group, f->samples);
}

/* Whether each of those threads has been in this one wait all along. */
static bool is_stuck(const struct verdict *verdict, const struct finding *f)
{
	const struct wait *wait = f->wait;

	return f->kind == VERDICT_WAITING && wait &&
	       wait->age_ns >= NSEC_PER_SEC &&
	       wait->lengths->len <= wait->nr_threads &&
	       share_told(verdict, f) >= WHOLLY &&
	       !(wait_kind(wait)->traits & WAIT_SLEEP) &&
	       !wait_is_for_child(wait) &&
	       wait->judgement.grounds != GROUNDS_IDLE_PEER;
}

static const char *doubt_of(const struct verdict *verdict,
			    const struct finding *f)
{
	const u64 *states = verdict->waits->groups->all.states;

	if (wait_kind(f->wait)->blind_spot ||
	    f->wait->judgement.grounds == GROUNDS_UNANSWERED ||
	    f->wait->judgement.grounds == GROUNDS_NO_ROLE)
		return "Cannot tell";
	if (share_of(states[STATE_RUNNING], verdict->ticks) < STILL)
		return "Nothing runs, for no known reason";
	return "Waiting, for no known reason";
}

static const char *activity_of(const struct finding *f)
{
	if (f->kind == VERDICT_QUEUEING)
		return "queueing for a CPU";
	if (f->wait)
		return "waiting";
	if (f->kind == VERDICT_WAITING)
		return "spinning";
	return f->spot.kernel_share >= MOSTLY_IN_KERNEL ? "in the kernel" :
							  "computing";
}

static void say_opening(struct sentence *s, const struct verdict *verdict,
			const struct finding *f)
{
	const char *activity = activity_of(f);

	if (f->kind == VERDICT_UNKNOWN)
		say(s, "%s", doubt_of(verdict, f));
	else if (f->kind == VERDICT_THROTTLED)
		say(s, "Throttled");
	else if (f->kind == VERDICT_STOPPED)
		say(s, "Stopped");
	else if (verdict->causes && f->kind == VERDICT_WAITING)
		say(s, "Spinning");
	else if (verdict->causes)
		say(s, verdict_is_instant(verdict) ? "Just now running" : "Busy");
	else if (is_stuck(verdict, f))
		say(s, "Stuck for %s%s", f->wait->old ? "about " : "",
		    word_duration(f->wait->age_ns).text);
	else if (verdict_is_instant(verdict))
		say(s, "Just now %s", activity);
	else
		say(s, "%s %s",
		    group_share(f->group, f->samples + f->other_samples) >= MOSTLY ?
			    "Mostly" :
			    "Partly",
		    activity);
}

static void say_threads(struct sentence *s, const struct group *group, u64 count)
{
	if (count == 1)
		say(s, "\"%s\"", group->label);
	else
		say(s, "%s \"%s\" %s", word_number(count).text, group->label,
		    group_is_main(group) ? "processes" : "threads");
}

static void say_subject(struct sentence *s, const struct verdict *verdict,
			const struct finding *f, bool first)
{
	u64 count = verdict_is_instant(verdict) ? f->samples :
						  f->group->nr_threads;
	bool some = is_of_some(verdict, f);
	bool one = (some ? f->wait->nr_threads : count) == 1;

	if (some)
		say(s, "%s of ", word_number(f->wait->nr_threads).text);
	say_threads(s, f->group, count);
	if (f->nr_others)
		say(s, ", like %s other thread%s,",
		    word_number(f->nr_others).text, plural(f->nr_others));
	/* Short jobs and a kworker's work items are always running while they last. */
	if (verdict->causes && !verdict_is_instant(verdict))
		say(s, " spend%s %.1f of the %u CPU%s ", one ? "s" : "",
		    share_of(f->samples, verdict->ticks),
		    s->profile->session.nr_cpus,
		    plural(s->profile->session.nr_cpus));
	else if (!verdict_is_instant(verdict) && !(first && is_stuck(verdict, f)))
		say(s, " spend%s %s of %s time ", one ? "s" : "",
		    word_percent(share_told(verdict, f)).text,
		    one ? "its" : "their");
	else if (f->wait && wait_kind(f->wait)->traits & WAIT_THING &&
		 !run_is_throttled(&f->wait->longest))
		say(s, one ? " waits " : " wait ");
	else
		say(s, one ? " is " : " are ");
}

static void say_held_back(struct sentence *s, const struct wait *wait)
{
	const struct link *link = wait->blame.next;
	struct run run = wait_example(wait);
	g_autofree char *doing = doing_text(s->profile, &run);
	g_autofree char *limit = NULL;

	say(s, "%s", doing);
	if (link && link->key.relation == RELATION_LIMITED) {
		limit = link_text(s->profile, link);
		say(s, ", %s", limit);
	} else if (link && (link->key.relation == RELATION_PEER ||
			    wait_kind(wait)->finders & FIND_TRACER)) {
		say_chain(s, link);
	}
}

/* An unknown wait goes by its place, even if that is only an address. */
static void say_doubt(struct sentence *s, const struct wait *wait)
{
	const struct wait_kind *kind = wait_kind(wait);
	const struct frame *site =
		profile_leaf(s->profile,
			     groups_call_site(s->groups, wait->stacks.second));

	if (site->object && !site->named && !(kind->traits & WAIT_OPAQUE) &&
	    !wait->blame.next)
		say(s, " (%s)", site->name);
	if (wait->judgement.grounds == GROUNDS_UNANSWERED)
		say(s, "; it still takes other work, and may expect no reply");
	if (wait->judgement.grounds == GROUNDS_NO_ROLE)
		say(s, "; it may only be waiting for work");
	if (kind->blind_spot && kind->class == WAIT_IDLE)
		say(s, "; %s", kind->blind_spot);
}

static void say_missing_holder(struct sentence *s, const struct wait *wait)
{
	const struct wait_kind *kind = wait_kind(wait);
	const struct link *link = wait->blame.next;
	bool is_lock = kind->traits & WAIT_LOCK ||
		       (kind->traits & WAIT_LOCK_IF_SHARED &&
			wait->judgement.class == WAIT_BLOCKED);
	struct suspects suspects;

	if (link && (link_is_thread(link) || link->fact))
		return;
	if (!is_lock && !(kind->blind_spot && kind->evidence == BY_PLACE))
		return;
	suspects = suspects_of(s->groups->sel, wait);
	say_suspects(s, &suspects, is_lock);
}

static void say_waiting(struct sentence *s, const struct finding *f)
{
	const struct wait *wait = f->wait;

	if (wait->key.state == STATE_STOPPED || wait->key.state == STATE_RUNNABLE)
		say_held_back(s, wait);
	else
		say_wait(s, wait);
	if (wait->judgement.grounds == GROUNDS_BELOW_IDLE_POINT)
		say(s, ", below the idle point of %s work loop",
		    wait->nr_threads == 1 ? "its" : "their");
	if (f->kind == VERDICT_UNKNOWN)
		say_doubt(s, wait);
	say_missing_holder(s, wait);
}

void say_finding(struct sentence *s, const struct verdict *verdict,
		 const struct finding *f, bool first)
{
	double share = share_told(verdict, f);
	double others = group_share(f->group, f->other_samples);

	if (first)
		say_opening(s, verdict, f);
	say(s, first ? ": " : "Also: ");
	say_subject(s, verdict, f, first);
	if (f->wait)
		say_waiting(s, f);
	else
		say_cpu_use(s, verdict, f);
	/* The opening has said "Mostly". */
	if (first && !s->instant && share < MOSTLY && share + others >= MOSTLY)
		say(s, "; other waits take %s", word_percent(others).text);
}

void say_idle(struct sentence *s, const struct verdict *verdict)
{
	const struct wait *wait = verdict->idlest;
	u32 unexplained = verdict->nr_unexplained;

	say(s, verdict->blind || unexplained || verdict->by_depth_alone ||
			       verdict->just_sent ?
		       "Idle, as far as can be told: " :
		       "Idle: ");
	if (wait) {
		struct run run = wait_example(wait);
		g_autofree char *subject = run_subject(s->profile, &run);

		say_threads(s, wait->group, wait->nr_threads);
		say(s, " wait%s%s", wait->nr_threads == 1 ? "s" : "",
		    wait_kind(wait)->traits & WAIT_SLEEP ? "" : " for work");
		if (*subject)
			say(s, " %s %s", preposition(&run), subject);
		if (s->brevity == SAY_ALL)
			say_site(s, &run);
		say(s, ", and ");
	}
	say(s, "no thread is busy or held up for long");
	if (verdict->blind)
		say(s, "; but %s", wait_kind(verdict->blind)->blind_spot);
	else if (verdict->just_sent)
		say(s, "; but what it has just sent on %s has no answer yet",
		    profile_string(s->profile, verdict->just_sent->name));
	else if (unexplained)
		say(s,
		    "; but the wait%s of %s background thread%s %s not understood",
		    plural(unexplained), word_number(unexplained).text,
		    plural(unexplained), unexplained == 1 ? "is" : "are");
	else if (verdict->by_depth_alone)
		say(s, "; but a lost wake-up would look the same");
}

void say_stall(struct sentence *s, struct stall stall)
{
	const struct profile *p = s->profile;
	const struct run *run = &stall.wait->longest;
	g_autofree char *doing = doing_text(p, run);
	g_autofree char *who = run_thread_text(p, run);

	say(s, "Stall: from %s, %s spent %s %s",
	    word_moment(wait_longest_since(p, stall.wait)).text, who,
	    word_duration(stall.wait->longest_ns).text, doing);
	say_site(s, run);
	say(s, "; its usual wait is %s", word_duration(stall.usual_ns).text);
}
