// SPDX-License-Identifier: GPL-2.0
/* Gives each finding an opening and a subject, and keeps it to two lines. */
#include "output/sentences.h"

#include <string.h>

#include "output/cause_clauses.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "profile/names.h"
#include "profile/pattern.h"
#include "profile/timeline.h"

/* Two lines of a wide terminal. */
#define MAX_COLUMNS 200

#define MOSTLY 0.5
#define WHOLLY 0.95
#define MIN_FUNCTION_SHARE 0.1
#define MIN_KERNEL_SHARE 0.25
/* Of the machine's CPUs. */
#define SATURATED 0.8
#define STILL 0.05

/* A snapshot has no shares to speak of. */
static bool is_instant(const struct verdict *verdict)
{
	return verdict->ticks == 1;
}

/* Whether some of the group's threads do nothing but wait so, and the rest never do. */
static bool is_of_some(const struct verdict *verdict, const struct finding *f)
{
	const struct wait *wait = f->wait;

	return wait && !is_instant(verdict) &&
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
	    f->wait->judgement.grounds == GROUNDS_UNANSWERED)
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
	return f->spot.kernel_share >= MOSTLY ? "in the kernel" : "computing";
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
		say(s, is_instant(verdict) ? "Just now running" : "Busy");
	else if (is_stuck(verdict, f))
		say(s, "Stuck for %s%s", f->wait->old ? "about " : "",
		    word_duration(f->wait->age_ns).text);
	else if (is_instant(verdict))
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
	u64 count = is_instant(verdict) ? f->samples : f->group->nr_threads;
	bool some = is_of_some(verdict, f);
	bool one = (some ? f->wait->nr_threads : count) == 1;

	if (some)
		say(s, "%s of ", word_number(f->wait->nr_threads).text);
	say_threads(s, f->group, count);
	if (f->nr_others)
		say(s, ", like %s other thread%s,",
		    word_number(f->nr_others).text, plural(f->nr_others));
	/* Short jobs and a kworker's work items are always running while they last. */
	if (verdict->causes && !is_instant(verdict))
		say(s, " spend%s %.1f of the %u CPU%s ", one ? "s" : "",
		    share_of(f->samples, verdict->ticks),
		    s->profile->session.nr_cpus,
		    plural(s->profile->session.nr_cpus));
	else if (!is_instant(verdict) && !(first && is_stuck(verdict, f)))
		say(s, " spend%s %s of %s time ", one ? "s" : "",
		    word_percent(share_told(verdict, f)).text,
		    one ? "its" : "their");
	else if (f->wait && wait_kind(f->wait)->traits & WAIT_THING &&
		 !run_is_throttled(&f->wait->longest))
		say(s, one ? " waits " : " wait ");
	else
		say(s, one ? " is " : " are ");
}

/* ", 80% of that", which a snapshot leaves out if it is all. */
static void say_part(struct sentence *s, const char *joint, double share)
{
	if (share < 1 || !s->instant)
		say(s, ", %s%s of that", joint, word_percent(share).text);
}

static void say_function(struct sentence *s, const struct hot_spot *spot)
{
	if (!spot->frame->object ||
	    spot->share < (spot->frame->named ? MIN_FUNCTION_SHARE : MOSTLY))
		return;
	say_part(s, "", spot->share);
	say(s, " %s %.*s", spot->under ? "under" : "in",
	    function_name_length(spot->frame->name), spot->frame->name);
}

static void say_running(struct sentence *s, const struct finding *f)
{
	const struct hot_spot *spot = &f->spot;
	g_autofree char *limit = f->limit ? limit_text(s->profile, f->limit) :
					    NULL;

	say(s, "running");
	if (spot->kernel_share < MOSTLY)
		say_function(s, spot);
	if (spot->kernel_share < MIN_KERNEL_SHARE)
		return;
	say_part(s, spot->kernel_share < MOSTLY ? "and " : "",
		 spot->kernel_share);
	say(s, " in the kernel");
	if (spot->kind && spot->kind->traits & WAIT_LOCK)
		say(s, ", some of it %s", spot->kind->text);
	else if (spot->kind)
		say(s, ", in %s", spot->kind->text);
	else if (spot->kernel_frame->named)
		say(s, ", most of all in %s", spot->kernel_frame->name);
	if (spot->syscall && !(spot->kind && spot->kind->traits & WAIT_SYSTEM))
		say(s, " under %s", profile_string(s->profile, spot->syscall));
	if (limit)
		say(s, ", limited by %s", limit);
}

static void say_softirqs(struct sentence *s, const struct finding *f)
{
	double share = share_of(f->group->softirq, f->samples);

	if (share >= MIN_FUNCTION_SHARE)
		say(s,
		    "; but %s of that time goes to softirqs that run on its CPU",
		    word_percent(share).text);
}

static void say_spinning(struct sentence *s, const struct hot_spot *spot)
{
	say(s, "%s that %s takes", spot->kind->text, spot->kernel_frame->name);
	if (spot->syscall)
		say(s, " under %s", profile_string(s->profile, spot->syscall));
}

static void say_queueing(struct sentence *s, const struct verdict *verdict,
			 const struct finding *f)
{
	const struct profile *p = s->profile;
	struct fact_set facts = run_facts(p, &f->spot.latest);
	double cpus =
		share_of(s->groups->all.states[STATE_RUNNING], verdict->ticks);

	say(s, "ready to run, without a CPU");
	if (facts_competitor(facts))
		say_competitor(s, facts);
	else if (p->session.nr_cpus && cpus >= SATURATED * p->session.nr_cpus)
		say(s,
		    ", while the target's own threads fill the machine's %u CPU%s",
		    p->session.nr_cpus, plural(p->session.nr_cpus));
	else if (!f->limit)
		say_function(s, &f->spot);
	if (f->limit)
		say(s, "; its affinity allows only CPU%s %s",
		    strpbrk(profile_string(p, f->limit->detail), ",-") ? "s" : "",
		    profile_string(p, f->limit->detail));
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

static void say_finding(struct sentence *s, const struct verdict *verdict,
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
	else if (f->kind == VERDICT_WAITING)
		say_spinning(s, &f->spot);
	else if (f->state == STATE_RUNNING)
		say_running(s, f);
	else
		say_queueing(s, verdict, f);
	if (!f->wait && f->state == STATE_RUNNING)
		say_softirqs(s, f);
	/* The opening has said "Mostly". */
	if (first && !s->instant && share < MOSTLY && share + others >= MOSTLY)
		say(s, "; other waits take %s", word_percent(others).text);
}

static void say_idle(struct sentence *s, const struct verdict *verdict)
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

static void say_stall(struct sentence *s, struct stall stall)
{
	const struct profile *p = s->profile;
	const struct run *run = &stall.wait->longest;
	g_autofree char *doing = doing_text(p, run);
	g_autofree char *who =
		thread_text(p, profile_thread(p, run->thread)->tid, run->name);

	say(s, "Stall: from %s, %s spent %s %s",
	    word_moment(wait_longest_since(p, stall.wait)).text, who,
	    word_duration(stall.wait->longest_ns).text, doing);
	say_site(s, run);
	say(s, "; its usual wait is %s", word_duration(stall.usual_ns).text);
}

static void say_deadlock(struct sentence *s, const GPtrArray *cycles, u32 index)
{
	const GArray *cycle = cycles->pdata[index];
	g_autofree char *text = deadlock_text(s->profile, cycle);

	say(s, "Deadlock: %s", text);
	if (index + 1 == MAX_DEADLOCKS && cycles->len > MAX_DEADLOCKS)
		say(s, ". There are %u such cycles", cycles->len);
}

/* Leaves out the near ends of connections and the folders of files, as a last resort. */
static void abridge(GString *text)
{
	g_autoptr(GRegex) near_end =
		g_regex_new("(?<=tcp |udp )\\S+ ->", G_REGEX_RAW, 0, NULL);
	g_autoptr(GRegex) folders =
		g_regex_new("(?<= )(?<!cgroup | on )(/[^ /]+){2,}(?=/)",
			    G_REGEX_RAW, 0, NULL);
	g_autofree char *shorter = g_regex_replace_literal(near_end, text->str,
							   -1, 0, "to", 0, NULL);
	g_autofree char *shortest =
		g_regex_replace_literal(folders, shorter, -1, 0, "...", 0, NULL);

	g_string_assign(text, shortest);
}

/* Returns false, and empties the sentence, if it must be said more briefly. */
static bool fits(struct sentence *s)
{
	if (text_columns(s->text->str) < MAX_COLUMNS)
		return true;
	if (s->brevity + 1 == NR_BREVITIES) {
		abridge(s->text);
		return true;
	}
	s->brevity++;
	g_string_truncate(s->text, 0);
	return false;
}

static void finish(struct sentence *s, GPtrArray *sentences)
{
	g_ptr_array_add(sentences, g_strconcat(s->text->str, ".", NULL));
	g_string_truncate(s->text, 0);
	s->brevity = SAY_ALL;
}

static void add_findings(struct sentence *s, const struct verdict *verdict,
			 GPtrArray *sentences)
{
	for (u32 i = 0; i < verdict->nr_findings; i++) {
		do
			say_finding(s, verdict, &verdict->findings[i],
				    !sentences->len);
		while (!fits(s));
		finish(s, sentences);
	}
}

/* Those of @minor severity, or the others. */
static void add_causes(struct sentence *s, const struct verdict *verdict,
		       bool minor, GPtrArray *sentences)
{
	const GPtrArray *ranked = verdict->causes->ranked;

	for (u32 i = 0; i < MIN(ranked->len, MAX_ROOT_CAUSES); i++) {
		const struct root_cause *cause = ranked->pdata[i];

		if (minor != (cause->severity == SEVERITY_MINOR))
			continue;
		do
			say_root_cause(s, verdict, cause, !sentences->len);
		while (!fits(s));
		finish(s, sentences);
	}
}

static void say_all_idle(struct sentence *s, const struct task_set *unexplained)
{
	g_autofree char *who = tasks_text(s->profile, unexplained);

	if (unexplained->threads->len)
		say(s,
		    "Idle, as far as can be told: no task is busy or known to be held up; but what %s wait%s for is not understood",
		    who, unexplained->threads->len == 1 ? "s" : "");
	else
		say(s, "Idle: no task is busy or held up for long");
}

static void add_many(struct sentence *s, const struct verdict *verdict,
		     GPtrArray *sentences)
{
	struct interrupt_load load = interrupt_load_of(s->groups->sel);

	add_causes(s, verdict, false, sentences);
	add_findings(s, verdict, sentences);
	if (interrupt_load_is_heavy(load)) {
		say(s, sentences->len ? "Also: " : "Busy: ");
		say_interrupts(s, load);
		finish(s, sentences);
	}
	add_causes(s, verdict, true, sentences);
	if (!sentences->len) {
		say_all_idle(s, &verdict->causes->unexplained);
		finish(s, sentences);
	}
}

static const char *why_empty(const struct selection *sel)
{
	const struct profile *p = sel->profile;

	if (sel->filtered)
		return "none passes the filters";
	if (p->session.scope == SCOPE_NAME && !p->gaps->len)
		return "no process had such a name; 'ps -eo comm' lists the names";
	if (p->session.scope == SCOPE_CGROUP && !p->gaps->len)
		return "no task was in that cgroup";
	return "nothing was recorded at any tick";
}

GPtrArray *verdict_sentences(const struct verdict *verdict)
{
	const struct groups *groups = verdict->waits->groups;
	const GPtrArray *cycles = verdict->waits->deadlocks;
	GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) text = g_string_new(NULL);
	struct sentence s = { text, groups, groups->sel->profile, SAY_ALL,
			      is_instant(verdict) };

	if (verdict->kind == VERDICT_EMPTY) {
		say(&s, "No samples: %s", why_empty(groups->sel));
		finish(&s, sentences);
		return sentences;
	}
	for (u32 i = 0; i < MIN(cycles->len, MAX_DEADLOCKS); i++) {
		say_deadlock(&s, cycles, i);
		finish(&s, sentences);
	}
	if (verdict->causes) {
		add_many(&s, verdict, sentences);
		return sentences;
	}
	add_findings(&s, verdict, sentences);
	if (verdict->kind == VERDICT_IDLE) {
		do
			say_idle(&s, verdict);
		while (!fits(&s));
		finish(&s, sentences);
	}
	if (verdict->stall.wait) {
		say_stall(&s, verdict->stall);
		finish(&s, sentences);
	}
	return sentences;
}

static char *hint_for(const struct profile *p, const struct wait_kind *kind,
		      u32 thread)
{
	g_autofree char *pid =
		g_strdup_printf("%u", profile_thread(p, thread)->tgid);
	GString *text;

	if (!kind || !kind->hint)
		return NULL;
	text = g_string_new(kind->hint);
	g_string_replace(text, "PID", pid, 0);
	return g_string_free(text, FALSE);
}

static char *limit_hint(const struct profile *p, const struct fact_record *limit)
{
	if (!limit->scope)
		return g_strdup_printf("look at what uses up %s",
				       profile_string(p, limit->name));
	return g_strdup_printf("check that %s in cgroup %s is meant to be so low",
			       profile_string(p, limit->name),
			       profile_string(p, limit->scope));
}

/* The nearer to the root a hint is, the more it helps. */
static char *chain_hint(const struct profile *p, const struct wait *wait)
{
	const struct wait_kind *kind = wait_kind(wait);
	u32 thread = wait->longest.thread;

	for (const struct link *link = wait->blame.next; link;
	     link = link_onward(link)) {
		/* The device is not what is slow. */
		if (link->key.relation == RELATION_LIMITED && kind &&
		    kind->finders & FIND_IO_LIMIT)
			return limit_hint(p, link->fact);
		/* It would only lead to the thread that has been named. */
		if (link->activity &&
		    kind->finders &
			    (FIND_FILE_LOCK | FIND_CHILD | FIND_FUSE_SERVER |
			     FIND_TRACER | FIND_FANOTIFY))
			kind = NULL;
		if (!link->activity || link->key.relation == RELATION_COMPETES)
			break;
		if (!kind || run_kind(&link->activity->longest)->hint) {
			kind = run_kind(&link->activity->longest);
			thread = link->activity->longest.thread;
		}
	}
	return hint_for(p, kind, thread);
}

static char *many_hint(const struct profile *p, const struct verdict *verdict)
{
	const GPtrArray *ranked = verdict->causes->ranked;
	const struct root_cause *cause = ranked->len ? ranked->pdata[0] : NULL;
	char *hint = NULL;

	if (cause && cause->kind == CAUSE_LIMIT)
		hint = limit_hint(p, cause->root.fact);
	else if (cause)
		hint = hint_for(p, run_kind(&cause->root.whole),
				cause->root.whole.thread);
	return hint ?: g_strdup("report --process NAME or --cgroup PATH judges one program by itself");
}

char *verdict_hint(const struct verdict *verdict)
{
	const struct profile *p = verdict->waits->groups->sel->profile;
	const struct finding *f = verdict->findings;
	char *hint;

	if (verdict->kind == VERDICT_DEADLOCK) {
		const GArray *cycle = verdict->waits->deadlocks->pdata[0];
		const struct run *run = (const struct run *)cycle->data;

		return hint_for(p, run_kind(run), run->thread);
	}
	if (verdict->causes)
		return many_hint(p, verdict);
	if (verdict->blind)
		return chain_hint(p, verdict->blind);
	if (!f->wait)
		return hint_for(p,
				f->spot.kernel_share >= MOSTLY ? f->spot.kind :
								 NULL,
				f->spot.latest.thread);
	hint = chain_hint(p, f->wait);
	if (!hint && f->kind == VERDICT_UNKNOWN)
		return g_strdup(
			"find the code that should end this wait; report --view waits has its whole stacks");
	return hint;
}

char *sentence_styled(const char *sentence)
{
	int opening = (int)strcspn(sentence, ":");

	return g_strdup_printf(BOLD "%s%.*s" PLAIN "%s",
			       g_str_has_prefix(sentence, "Deadlock") ? RED : "",
			       opening, sentence, sentence + opening);
}

char *headline_of(const struct selection *sel)
{
	struct waits *waits __destroy(waits) = waits_create(sel);
	struct verdict *verdict __destroy(verdict) = verdict_create(waits);
	g_autoptr(GPtrArray) sentences = verdict_sentences(verdict);

	return sentence_styled(sentences->pdata[0]);
}
