// SPDX-License-Identifier: GPL-2.0
/* Lays out a wait with its lengths, stacks and links. */
#include "output/wait_chain.h"

#include "output/frames.h"
#include "output/phrases.h"
#include "profile/names.h"

#define INDENT 4

/* A link with less of a wait than this is not what the wait is about. */
#define MINOR_LINK 0.1

static void print_wake_stacks(struct screen *screen, const struct profile *p,
			      const struct link *link, int indent, bool full)
{
	struct run run = {
		.kernel_stack = link->wake_stacks.first,
		.user_stack = link->wake_stacks.second,
	};

	if (!full && link->key.waker_kind == WAKER_TIMER)
		return;
	/* Where a waker outside the target has its files is not known. */
	if (!profile_leaf(p, run.user_stack)->object)
		run.user_stack = 0;
	if (!full && run.user_stack)
		run.kernel_stack = 0;
	print_brief_stacks(screen, p, &run, indent);
}

/* Whether the first link is all that a summary need say of the chain. */
static bool needs_no_chain(const struct wait *wait)
{
	return wait->deadlock || wait->idle;
}

/* Whether the waiting goes no further back than @link. */
static bool is_root(const struct link *link)
{
	/* Whoever completes a request to a disk is only the messenger. */
	if (link->key.relation == RELATION_WOKEN &&
	    (!link_is_thread(link) ||
	     run_kind(link_source(link))->traits & WAIT_MESSENGER))
		return false;
	return 2 * link->root_samples > link->samples;
}

/* "97% in fsync", or just "in fsync" if that is all. To be freed. */
static char *activity_text(const struct profile *p,
			   const struct activity *activity, u64 part, u64 whole)
{
	struct run run = activity_example(activity);
	g_autofree char *doing = doing_text(p, &run);

	if (part == whole)
		return g_steal_pointer(&doing);
	return g_strdup_printf("%s %s",
			       word_percent(share_of(part, whole)).text, doing);
}

static void append_use(GString *line, const struct profile *p,
		       const struct fact_record *competitor)
{
	g_string_append_printf(line, " for %s, of which it had %" PRIu64 "%%",
			       profile_string(p, competitor->name),
			       competitor->value);
	if (competitor->scope)
		g_string_append_printf(line, ", from cgroup %s",
				       profile_string(p, competitor->scope));
}

static void print_link(struct screen *screen, const struct profile *p,
		       const struct link *link, int indent, bool full)
{
	const struct wait *wait = link->wait;
	u64 of = link->via ? link->via->samples : wait->tally.samples;
	g_autofree char *who = link_text(p, link);
	g_autoptr(GString) line = g_string_new(NULL);
	g_autofree char *doing = NULL;
	struct run run;

	g_string_printf(line, "%s " BOLD "%s" PLAIN " (%s)",
			relation_texts[link->key.relation], who,
			word_percent(share_of(link->samples, of)).text);
	if (link->key.relation == RELATION_COMPETES)
		append_use(line, p, link->fact);
	if (link->activity) {
		run = activity_example(link->activity);
		doing = activity_text(p, link->activity,
				      link->activity->samples, link->seen);
		g_string_append_printf(line, ", which %s %s",
				       link->thread_id.nr_pairs == 1 ? "was" :
								       "were",
				       doing);
	}
	if (wait->deadlock)
		g_string_append(line, RED "  <- deadlock");
	else if (is_root(link) && !needs_no_chain(wait))
		g_string_append(line, YELLOW "  <- root");
	screen_wrap(screen, indent, "%s", line->str);

	if (link->activity && (full || !needs_no_chain(wait)))
		print_brief_stacks(screen, p, &run, indent + 2);
	if (link->key.relation != RELATION_WOKEN ||
	    (!full && (link->via || link->activity)))
		return;
	if (link->activity &&
	    (link->wake_stacks.first || link->wake_stacks.second))
		screen_line(screen, "%*s  and did the waking in", indent, "");
	print_wake_stacks(screen, p, link, indent + 2, full);
}

void print_root(struct screen *screen, const struct profile *p,
		const struct link *link, int indent)
{
	const struct activity *activity = link->root_activity;
	g_autofree char *doing = NULL;
	struct run run;

	if (!activity) {
		print_wake_stacks(screen, p, link, indent, true);
		return;
	}
	run = activity_example(activity);
	doing = activity_text(p, activity, activity->root_samples,
			      link->root_seen);
	screen_wrap(screen, indent, "the root was %s", doing);
	print_brief_stacks(screen, p, &run, indent + 2);
}

/* That a timer ends a sleep goes without saying. */
static bool is_own_timer(const struct link *link)
{
	u32 kind = link->via ? link->via->key.kind : link->wait->kind;

	return wait_kinds[kind].traits & WAIT_SLEEP &&
	       link->key.waker_kind == WAKER_TIMER;
}

/* Where the chain ends at a thread, what woke that thread is still worth a line. */
static const struct link *link_from(const struct blame *blame)
{
	return blame->next ?: blame->waker;
}

static void print_chain(struct screen *screen, const struct profile *p,
			const struct wait *wait, bool full)
{
	const struct link *link = link_from(&wait->blame);
	int indent = INDENT;

	if (wait_kind(wait)->traits & WAIT_LOCK && !wait->deadlock &&
	    (!link || link->key.relation == RELATION_WOKEN))
		screen_line(screen, "%*sholder unknown", indent, "");
	if (full && wait->blame.waker && link->key.relation != RELATION_WOKEN)
		print_link(screen, p, wait->blame.waker, indent, false);

	for (; link; indent += 2) {
		if (!full && is_own_timer(link))
			break;
		print_link(screen, p, link, indent, full);
		if (!link->activity || (!full && needs_no_chain(wait)))
			break;
		link = link_from(&link->activity->blame);
		if (link && !full &&
		    share_of(link->samples, wait->tally.samples) < MINOR_LINK)
			break;
	}
}

static char *lengths_text(const struct profile *p, const struct wait *wait)
{
	u32 count = wait->lengths->len;
	s64 since = wait_longest_since(p, wait);
	bool stuck = wait->judgement.class == WAIT_BLOCKED &&
		     !wait_is_for_child(wait);
	GString *text = g_string_new(NULL);

	if (wait->age_ns && count <= wait->nr_threads) {
		g_string_printf(text, "%s for %s%s", stuck ? "stuck" : "waiting",
				wait->old ? "about " : "",
				word_duration(wait->age_ns).text);
		if (wait->old)
			g_string_append(text, ", since before the start");
		else
			g_string_append_printf(text, ", since %s",
					       word_moment(since).text);
		return g_string_free(text, FALSE);
	}

	g_string_printf(text, "%s sampled wait%s, ", word_number(count).text,
			plural(count));
	if (count > 1)
		g_string_append_printf(text, "typically %s, longest ",
				       word_duration(wait->typical_ns).text);
	g_string_append(text, word_duration(wait->longest_ns).text);
	if (since < 0)
		g_string_append(text, " from before the start");
	else
		g_string_append_printf(text, " at %s", word_moment(since).text);
	if (wait->longest.flags & RUN_UNFINISHED)
		g_string_append(text, " and not over");
	return g_string_free(text, FALSE);
}

void print_wait(struct screen *screen, const struct profile *p,
		const struct wait *wait, u32 number, bool full)
{
	g_autofree char *who = group_text(wait->group);
	g_autofree char *what = wait_text(p, wait);
	g_autofree char *lengths = lengths_text(p, wait);
	g_autofree char *heading = NULL;
	struct run run = wait_example(wait);
	struct estimate share = tally_estimate(&wait->tally, &wait->group->tally);

	heading =
		g_strdup_printf("%u " BOLD "%s" PLAIN "  %s %s %s%s" PLAIN "%s:",
				number, who, word_estimate(share).text,
				preposition(&run), state_style(run.state), what,
				wait->judgement.class == WAIT_UNKNOWN ?
					", for no known reason" :
					"");
	if (text_columns(heading) + text_columns(lengths) < screen->width) {
		screen_line(screen, "%s %s", heading, lengths);
	} else {
		screen_wrap(screen, 0, "%s", heading);
		screen_wrap(screen, INDENT, "%s", lengths);
	}
	if (full) {
		screen_wrap(screen, INDENT,
			    "%s in all, %s, in %u thread%s; %s of it with these stacks",
			    word_duration((u64)(NSEC_PER_SEC / p->session.hz) *
					  wait->tally.samples)
				    .text,
			    state_names[run.state], wait->nr_threads,
			    plural(wait->nr_threads),
			    word_percent(share_of(wait->stacks.count,
						  wait->tally.samples))
				    .text);
		print_full_stacks(screen, p, &run, INDENT);
	} else {
		print_brief_stacks(screen, p, &run, INDENT);
	}
	print_chain(screen, p, wait, full);
}
