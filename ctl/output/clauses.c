// SPDX-License-Identifier: GPL-2.0
/* Words for a wait's place and reason, and for each link of its chain. */
#include "output/clauses.h"

#include <string.h>

#include "output/frames.h"
#include "output/phrases.h"
#include "profile/descriptors.h"
#include "profile/names.h"
#include "profile/pattern.h"
#include "profile/timeline.h"
#include "waits/words.h"

static bool tells_place(const struct profile *p, const struct frame *frame)
{
	return frame->named && !frame_is_runtime(p, frame) &&
	       !frame_is_helper(frame);
}

/* The innermost part of @stack whose frame has a name that tells a reader where. */
static u32 named_site(const struct profile *p, u32 stack, bool in_program)
{
	u32 wrapper = 0;

	for_each_caller(p, at, stack) {
		const struct frame *frame = profile_leaf(p, at);

		if (frame_is_interpreter(p, frame) && frame->named)
			break;
		if (!tells_place(p, frame) ||
		    (in_program && frame_is_in_library(p, frame)))
			continue;
		if (!name_wraps_wait(frame->name))
			return at;
		wrapper = wrapper ?: at;
	}
	return wrapper;
}

static void say_kernel_site(struct sentence *s, const struct run *run)
{
	const struct frame *work =
		stack_work_function(s->profile, run->kernel_stack);

	if (work && work->name != run_kernel_site(s->profile, run))
		say(s, " for %s", work->name);
}

void say_site(struct sentence *s, const struct run *run)
{
	const struct profile *p = s->profile;
	u32 stack =
		recognise_user_caller(p->recogniser, run->kind, run->user_stack);
	u32 site = named_site(p, stack, false);
	u32 own = named_site(p, site, true);
	bool exact = profile_leaf(p, groups_call_site(s->groups, stack))->named;
	g_autofree char *inner = frame_brief(profile_leaf(p, site));
	g_autofree char *outer = frame_brief(profile_leaf(p, own));

	if (!run->user_stack)
		say_kernel_site(s, run);
	if (!site || run_kind(run)->traits & WAIT_OPAQUE)
		return;
	say(s, " %s %s", exact ? "at" : "under", inner);
	if (own && own != site)
		say(s, " < %s", outer);
}

static const char *awaited_text(const struct profile *p, const struct run *run,
				const struct fact_record *descriptor)
{
	const struct wait_kind *kind = run_kind(run);
	const char *detail =
		descriptor ? profile_string(p, descriptor->detail) : "";

	if (kind->traits & (WAIT_THING | WAIT_NAMELESS))
		return NULL;
	/* The catalogue may know whose reply it is. */
	if (*detail &&
	    !(kind->text && g_str_has_prefix(kind->text, "a reply from")))
		return detail;
	return kind->text;
}

void say_reason(struct sentence *s, const struct run *run, const struct run *whole)
{
	const struct profile *p = s->profile;
	const struct fact_record *descriptor = run_awaited_descriptor(p, whole);
	struct fact_set facts = run_facts(p, whole);
	const struct fact_record *device = fact_first(facts, FACT_DEVICE);
	const struct fact_record *object = fact_first(facts, FACT_OBJECT);
	const char *awaited = awaited_text(p, run, descriptor);
	g_autofree char *subject = run_subject(p, run);
	g_autofree char *where = device ? device_text(p, device) : NULL;

	/* The other files of its file system share its journal, but not its pages. */
	if (object && object->resource != run->resource &&
	    !(run_kind(run)->finders & FIND_JOURNAL_USERS))
		object = NULL;
	/* A read may be for work as well as for a reply. */
	if (run_kind(run)->evidence == BY_DESCRIPTOR &&
	    run_descriptors(p, whole).unanswered)
		awaited = NULL;
	/* The limit itself is about to be named. */
	if (awaited && strstr(awaited, "a cgroup's") &&
	    fact_first(facts, FACT_LIMIT))
		awaited = NULL;
	if (awaited && (!*subject || !g_str_has_prefix(awaited, subject)))
		say(s, "%s%s %s", *subject ? ", " : "",
		    run_kind(run)->traits & WAIT_BRAKE ? "held up by" :
							 "waiting for",
		    awaited);
	if (descriptor && !*profile_resource(p, run->resource)->name)
		say(s, " on %s", profile_string(p, descriptor->name));
	if (object && object->detail)
		say(s, " (%s)", profile_string(p, object->detail));
	else if (object && !strstr(subject, profile_string(p, object->name)))
		say(s, " (%s)", profile_string(p, object->name));
	if (where && !(device->name && g_str_has_suffix(subject, where)))
		say(s, " on %s", where);
	if (device && device->detail)
		say(s, ", which is %s", profile_string(p, device->detail));
}

void say_competitor(struct sentence *s, struct fact_set facts)
{
	const struct profile *p = s->profile;
	const struct fact_record *first = facts_competitor(facts);
	const char *name, *detail;
	g_autofree char *who = NULL;
	u64 percent = 0;
	u32 count = 0;

	if (!first)
		return;
	name = profile_string(p, first->name);
	detail = profile_string(p, first->detail);
	who = first->who.tid ? thread_text(p, first->who.tid, first->who.name) :
			       g_strdup(profile_string(p, first->who.name));
	for_each_fact(facts, fact) {
		if (fact->kind == FACT_COMPETITOR &&
		    fact->who.name == first->who.name) {
			percent += fact->value;
			count++;
		}
	}
	percent = MIN(percent, 100);
	say(s, ", while %s", who);
	if (count > 1)
		say(s, " (with %u more of that name)", count - 1);
	if (g_str_has_prefix(name, "CPU"))
		say(s, "%s%s%s %s %" PRIu64 "%% of %s", *detail ? " (" : "",
		    detail, *detail ? ")" : "",
		    g_str_equal(who, "interrupts") ? "have" : "has", percent,
		    name);
	else
		say(s, " %s (%" PRIu64 "%%)", detail, percent);
}

static void say_kernel_caller(struct sentence *s, const struct run *run)
{
	const char *function = run_kernel_site(s->profile, run);

	/* Without a system call, the function has been named in its place. */
	if (run->syscall && *function)
		say(s, "%s in the kernel's %s",
		    run_kind(run)->text ? "" : ", waiting", function);
}

/* "in fsync /db at flush db.c:131, waiting for a journal commit on sda1" */
static void say_blocked(struct sentence *s, const struct run *run,
			const struct run *whole, u32 others, bool site)
{
	g_autofree char *subject = run_subject(s->profile, run);

	if (*subject)
		say(s, "%s %s%s", preposition(run),
		    g_str_equal(subject, "page fault") ? "a " : "", subject);
	else if (!run_kind(run)->text)
		say(s, "%s", state_names[run->state]);
	if (others && !(run_kind(run)->traits & WAIT_NAMELESS))
		say(s, " and %s other%s", word_number(others).text,
		    plural(others));
	if (site && (*subject || !run_kind(run)->text))
		say_site(s, run);
	say_reason(s, run, whole);
	if (run_kind(run)->traits & WAIT_OF_CALLER)
		say_kernel_caller(s, run);
}

/* A pipe within the process may as well bring an answer as work. */
static bool awaits_outsider(const struct profile *p, const struct run *run)
{
	const struct fact_record *descriptor =
		fact_first(run_facts(p, run), FACT_DESCRIPTOR);

	return run_kind(run)->traits & WAIT_INPUT &&
	       !(descriptor && descriptor->value == DESCRIPTOR_INTERNAL);
}

void say_run(struct sentence *s, const struct run *run, const struct run *whole,
	     bool idle)
{
	g_autofree char *doing = doing_text(s->profile, run);
	g_autofree char *subject = run_subject(s->profile, run);

	if (run->state == STATE_STOPPED || run_is_throttled(run)) {
		say(s, "%s", doing);
	} else if (run_kind(run)->traits & WAIT_SLEEP) {
		say(s, "asleep");
		say_site(s, run);
	} else if (idle && awaits_outsider(s->profile, whole)) {
		say(s, "idle %s %s", preposition(run), subject);
		say_site(s, run);
	} else if (!run_waits(run) || run_kind(run)->traits & WAIT_THING) {
		say(s, "%s", doing);
		say_site(s, run);
	} else {
		say_blocked(s, run, whole, 0, true);
	}
}

static void say_peer(struct sentence *s, const struct link *link, const char *who)
{
	const struct run *run = link_source(link);
	const struct wait_kind *kind = run_kind(run);
	const char *awaited =
		awaited_text(s->profile, run,
			     run_awaited_descriptor(s->profile, run));

	if (kind->finders & FIND_CHILD)
		say(s, kind->text ? ": %s" : ", for %s", who);
	else if (run_judge(s->groups->sel->idle, run).grounds == GROUNDS_CHILD)
		say(s, ", probably for its child %s", who);
	else if (kind->finders & FIND_TRACER)
		say(s, ", %s", who);
	else if (kind->finders & FIND_FANOTIFY)
		say(s, ": %s", who);
	else if (!(kind->finders & (FIND_PEER | FIND_POLLED)))
		say(s, ", served by %s", who);
	else if (!g_strcmp0(awaited, "a reply") || !g_strcmp0(awaited, "data"))
		say(s, " from %s", who);
	else
		say(s, ", whose other end is %s", who);
}

/* Returns false if there is no more to say of the other party. */
static bool say_party(struct sentence *s, const struct link *link, bool bare)
{
	const struct profile *p = s->profile;
	const struct frame *work =
		stack_work_function(p, link->wake_stacks.first);
	g_autofree char *who = link_text(p, link);

	switch (link->key.relation) {
	case RELATION_COMPETES:
		say_competitor(s, run_facts(p, link_source(link)));
		return false;
	case RELATION_ORPHANED:
		say(s, ", left locked by %s, which %s", who,
		    link->thread_id.second ?
			    "did not come through the fork" :
			    "has exited or did not come through a fork");
		return false;
	case RELATION_DEVICE:
		return false;
	case RELATION_WOKEN:
		if (work)
			say(s, ", ended by the work function %s", work->name);
		if (work || !link_is_thread(link) ||
		    run_kind(link_source(link))->traits & WAIT_MESSENGER)
			return false;
		break;
	default:
		break;
	}
	if (bare && link_is_thread(link))
		say(s, ", which wait%s for %s",
		    link->via->key.link->thread_id.nr_pairs == 1 ? "s" : "", who);
	else if (link->key.relation == RELATION_PEER)
		say_peer(s, link, who);
	else if (profile_resource(p, link_source(link)->resource)->kind ==
		 RESOURCE_JOIN)
		say(s, ", for %s", who);
	else
		say(s, ", %s %s",
		    link_is_thread(link) ||
				    link->key.relation != RELATION_PROBABLY ?
			    relation_texts[link->key.relation] :
			    "held by",
		    who);
	if (link_is_thread(link) && link->fact &&
	    link->fact->kind == FACT_LIKELY_HOLDER && link->fact->value > 1)
		say(s, " (one of %" PRIu64 " readers)", link->fact->value);
	if (link->returns)
		say(s, ", so they wait for each other");
	/* The thread was not sampled in time, but the finder has read its state. */
	if (!link->activity && link_is_thread(link) && link->fact &&
	    link->fact->detail)
		say(s, ", which is %s", profile_string(p, link->fact->detail));
	return link->activity;
}

static void say_doing(struct sentence *s, const struct link *link, bool bare)
{
	const struct activity *activity = link->activity;
	struct run run = activity_example(activity);
	bool one = link->thread_id.nr_pairs == 1;
	bool in_call = state_is_blocked(run.state) &&
		       run.state != STATE_STOPPED &&
		       !(run_kind(&run)->traits & (WAIT_THING | WAIT_SLEEP)) &&
		       !activity->idle;

	if (2 * activity->samples < link->seen)
		say(s, ", which %s often ", one ? "is" : "are");
	else if (bare)
		say(s, ", ");
	else if (link->key.relation == RELATION_HELD && in_call)
		say(s, " ");
	else
		say(s, ", which %s%s ", one ? "is" : "are",
		    link->key.relation == RELATION_WOKEN ? " meanwhile" : "");
	say_run(s, &run, &activity->longest, activity->idle);
}

static bool passes_to_thread(const struct link *link)
{
	const struct link *next = link_onward(link);

	return next && link_is_thread(next) &&
	       next->key.relation != RELATION_COMPETES &&
	       next->key.relation != RELATION_ORPHANED;
}

/* A stripped program has no place to give, so it goes by its call. */
static void say_whereabouts(struct sentence *s, const struct run *run)
{
	g_autofree char *subject = run_subject(s->profile, run);
	size_t before = s->text->len;

	say_site(s, run);
	if (s->text->len == before && *subject)
		say(s, " %s %s", preposition(run), subject);
}

void say_chain(struct sentence *s, const struct link *link)
{
	bool bare = false;

	while (link && say_party(s, link, bare)) {
		struct run run = activity_example(link->activity);
		u32 skipped = 0;

		if (s->brevity == SAY_ALL || !passes_to_thread(link)) {
			say_doing(s, link, bare);
			bare = false;
			link = link_onward(link);
			continue;
		}
		if (s->brevity == SAY_LESS)
			say_whereabouts(s, &run);
		bare = true;
		link = link_onward(link);
		for (; s->brevity == SAY_LEAST && passes_to_thread(link);
		     skipped++)
			link = link_onward(link);
		if (skipped)
			say(s, " (through %u more)", skipped);
	}
}

void say_wait(struct sentence *s, const struct wait *wait)
{
	const struct link *link = wait->blame.next;
	struct run run = wait_example(wait);
	bool explained = link && link->activity;
	bool site = 2 * wait->tally.samples > wait->cause->tally.samples;

	if (explained &&
	    (link->key.relation == RELATION_HELD || s->brevity >= SAY_LITTLE))
		site = false;
	if (link && s->brevity == SAY_LEAST)
		site = false;
	say_blocked(s, &run, &wait->longest, wait->resource.nr_pairs - 1, site);
	if (wait->timed_out > wait->nr_threads &&
	    2 * wait->timed_out > wait->lengths->len && !explained &&
	    !(link && link->key.relation == RELATION_PEER) &&
	    !(wait_kind(wait)->traits & (WAIT_SLEEP | WAIT_SYSTEM)) &&
	    !wait->idle)
		say(s, ", timing out again and again");
	/* A waker that ends only a few of the waits does not explain them. */
	if (link && !wait->idle &&
	    (link->key.relation != RELATION_WOKEN ||
	     4 * link->samples > wait->tally.samples))
		say_chain(s, link);
}

void say_suspects(struct sentence *s, const struct suspects *suspects,
		  bool is_lock)
{
	const struct profile *p = s->profile;
	bool named = suspects->count && suspects->count <= MAX_SUSPECTS;

	if (!is_lock && !named)
		return;
	say(s, is_lock ? "; its holder is unknown" :
			 "; if that is a lock, its holder");
	if (suspects->each_other)
		say(s,
		    ", but no other thread is at work, so they may hold each other's");
	for (u32 i = 0; named && i < suspects->count; i++) {
		const struct run *run = &suspects->runs[i];
		g_autofree char *who = run_thread_text(p, run);

		if (!i)
			say(s, "%s may be %s", is_lock ? ", but" : "", who);
		else
			say(s, "%s %s", i + 1 == suspects->count ? " or" : ",",
			    who);
	}
	if (suspects->count == 1 && s->brevity < SAY_LEAST) {
		say(s, ", which is ");
		say_run(s, suspects->runs, suspects->runs, false);
	}
}
