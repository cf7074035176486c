// SPDX-License-Identifier: GPL-2.0
/* The summary view: the verdict, threads, waits and lines on one screen. */
#include "views/summary.h"

#include <string.h>

#include "analysis/cost.h"
#include "analysis/hot_lines.h"
#include "output/cause_clauses.h"
#include "output/caveats.h"
#include "output/frames.h"
#include "output/gain_text.h"
#include "output/hint.h"
#include "output/phrases.h"
#include "output/sentences.h"
#include "output/wait_chain.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/view.h"

/* These limits keep the text to one screen. */
#define MAX_GROUPS 8
#define MIN_IDLE_GROUPS 3
#define MAX_WAITS 5
#define WAIT_LINES 12 /* No further wait is begun after this many. */
#define MAX_CAVEATS 8
#define MAX_SYMBOL_NOTES 3
#define MAX_PROGRAMS 5
#define MIN_WAIT_SHARE 0.01
#define MIN_SOFTIRQ_SHARE 0.05
#define MIN_STARTUP_NS (10 * NSEC_PER_MSEC)

#define ACTIVE_HEADING "active"
#define SOFTIRQ_HEADING "softirq"

struct summary {
	struct screen screen;
	const struct profile *profile;
	struct groups *groups;
	struct waits *waits;
	struct verdict *verdict;
};

static void print_heading(struct summary *s)
{
	const struct profile *p = s->profile;
	const struct selection *sel = s->groups->sel;
	const struct tally *all = &s->groups->all;
	u64 samples = all->samples - all->states[STATE_LOST];
	struct cost cost = cost_of(p);
	g_autofree char *targets = targets_text(p);
	g_autofree char *startup = NULL;
	g_autofree char *processes = processes_text(s->groups);

	if (cost.startup_ns >= MIN_STARTUP_NS)
		startup = g_strdup_printf(", after %s to start",
					  word_duration(cost.startup_ns).text);
	screen_wrap(&s->screen, 0,
		    BOLD
		    "%s" PLAIN
		    "  %.1f s at %u Hz  %s thread%s%s  %s sample%s%s, %s lost  sampler cost %.1f%% of a CPU%s",
		    targets, samples_seconds(p, s->verdict->ticks),
		    p->session.hz, word_number(s->groups->nr_threads).text,
		    plural(s->groups->nr_threads), processes,
		    word_number(samples).text, plural(samples),
		    sel->filtered ? " (filtered)" : "",
		    word_number(all->states[STATE_LOST]).text,
		    100 * cost.steady, startup ?: "");
}

static void print_verdict(struct summary *s)
{
	g_autoptr(GPtrArray) sentences = verdict_sentences(s->verdict);
	const struct root_causes *causes = s->verdict->causes;

	for (u32 i = 0; i < sentences->len; i++) {
		g_autofree char *text = sentence_styled(sentences->pdata[i]);

		screen_wrap(&s->screen, 0, "%s", text);
	}
	if (causes && causes->ranked->len > MAX_ROOT_CAUSES)
		screen_line(&s->screen,
			    DIM "... and %u more: report --format json",
			    causes->ranked->len - MAX_ROOT_CAUSES);
}

static void print_gain(struct summary *s)
{
	g_autofree char *gain = top_gain_text(s->verdict);

	if (gain)
		screen_wrap(&s->screen, 0, BOLD "Gain" PLAIN ": %s.", gain);
}

static void print_hint(struct summary *s)
{
	g_autofree char *hint = verdict_hint(s->verdict);

	if (hint)
		screen_wrap(&s->screen, 0, BOLD "Next" PLAIN ": %s.", hint);
}

static bool has_column(const struct summary *s, enum state state)
{
	return state <= STATE_UNINTERRUPTIBLE || s->groups->all.states[state];
}

static const struct wait *main_wait(const struct summary *s,
				    const struct group *group)
{
	const struct wait *most = NULL;

	for (u32 i = 0; i < s->waits->ranked->len; i++) {
		const struct wait *wait = s->waits->ranked->pdata[i];

		if (wait->group == group &&
		    (!most || wait->tally.samples > most->tally.samples))
			most = wait;
	}
	return most;
}

/* Whatever such a group waits for, it is in the way and must not be called idle. */
static bool holds_wanted_lock(const struct summary *s, const struct group *group)
{
	for (u32 i = 0; i < s->waits->ranked->len; i++) {
		const struct wait *wait = s->waits->ranked->pdata[i];

		for (const struct link *link = wait->blame.next; link;
		     link = link_onward(link)) {
			if (link->key.relation == RELATION_HELD &&
			    role_equal(&link->key.role, &group->key.role))
				return true;
		}
	}
	return false;
}

static void append_share(GString *line, const char *heading, const char *style,
			 double share)
{
	g_string_append_printf(line, "  %s%*s" PLAIN, share > 0 ? style : DIM,
			       (int)strlen(heading), word_percent(share).text);
}

static bool has_softirq_column(const struct summary *s)
{
	u64 running = s->groups->all.states[STATE_RUNNING];

	return share_of(s->groups->softirq, MAX(running, s->verdict->ticks)) >=
	       MIN_SOFTIRQ_SHARE;
}

static void append_shares(const struct summary *s, GString *line,
			  const struct group *group)
{
	const struct tally *tally = &group->tally;
	u64 softirq = has_softirq_column(s) ? group->softirq : 0;

	if (s->verdict->causes)
		g_string_append_printf(line, "  %*.1f",
				       (int)strlen(ACTIVE_HEADING),
				       share_of(tally->samples - group->awaiting,
						s->verdict->ticks));
	for (int state = 0; state < NR_STATES; state++) {
		u64 samples = tally->states[state] -
			      (state == STATE_RUNNING ? softirq : 0);

		if (has_column(s, state))
			append_share(line, state_names[state], state_style(state),
				     share_of(samples, tally->samples));
	}
	if (has_softirq_column(s))
		append_share(line, SOFTIRQ_HEADING, state_style(STATE_RUNNING),
			     share_of(softirq, tally->samples));
}

static void print_group(struct summary *s, const struct group *group, int width)
{
	g_autofree char *label = group_text(group);
	g_autofree char *cell = text_fit(label, width);
	g_autoptr(GString) line = g_string_new(cell);
	const struct wait *wait = main_wait(s, group);

	/* Only an idle group's stack is shown here: others are under WAITS. */
	if (wait && judgement_is_calm(wait->judgement) && group_never_ran(group)) {
		g_autofree char *stack =
			stack_brief(s->profile, wait->key.site,
				    s->screen.width - width - 13);

		screen_line(&s->screen, "%s  " DIM "never ran: %s", cell, stack);
		return;
	}
	append_shares(s, line, group);
	if (s->verdict->causes)
		g_string_append_printf(line, DIM "  %s",
				       group->kernel ? "kernel" :
				       group->cgroup ?:
						       "");
	else if (group_never_ran(group))
		g_string_append(line, "  never ran");
	else if (group->key.idle && !holds_wanted_lock(s, group))
		g_string_append(line, DIM "  idle");
	screen_line(&s->screen, "%s", line->str);
}

/* The busiest groups, with some room kept for idle ones. */
static GPtrArray *choose_groups(const GPtrArray *ranked)
{
	GPtrArray *chosen = g_ptr_array_new();
	u32 busy = 0, room;

	while (busy < ranked->len &&
	       !((struct group *)ranked->pdata[busy])->key.idle)
		busy++;
	room = MAX_GROUPS - MIN(ranked->len - busy, MIN_IDLE_GROUPS);
	for (u32 i = 0; i < ranked->len && chosen->len < MAX_GROUPS; i++) {
		if (i < room || i >= busy)
			g_ptr_array_add(chosen, ranked->pdata[i]);
	}
	return chosen;
}

static void print_groups(struct summary *s, const GPtrArray *ranked)
{
	g_autoptr(GPtrArray) chosen = choose_groups(ranked);
	g_autoptr(GString) heading =
		g_string_new(s->verdict->causes ? "  " ACTIVE_HEADING : "");
	int width = (int)strlen("THREADS");

	for (u32 i = 0; i < chosen->len; i++) {
		g_autofree char *label = group_text(chosen->pdata[i]);

		width = MAX(width, MIN(text_columns(label), s->screen.width / 3));
	}
	for (int state = 0; state < NR_STATES; state++) {
		if (has_column(s, state))
			g_string_append_printf(heading, "  %s",
					       state_names[state]);
	}
	if (has_softirq_column(s))
		g_string_append(heading, "  " SOFTIRQ_HEADING);
	screen_line(&s->screen, BOLD "%-*s" PLAIN "%s", width, "THREADS",
		    heading->str);
	for (u32 i = 0; i < chosen->len; i++)
		print_group(s, chosen->pdata[i], width);
	if (chosen->len < ranked->len)
		screen_line(&s->screen,
			    DIM "... and %s more: report --view threads",
			    word_number(ranked->len - chosen->len).text);
}

static void print_tasks(struct summary *s, const char *what,
			const struct task_set *set, bool named)
{
	g_autofree char *text =
		task_set_line(s->profile, what, set, named ? MAX_PROGRAMS : 0);

	if (text)
		screen_line(&s->screen, DIM "%s", text);
}

/* Of many programs, those with nothing to say take a line together. */
static void print_threads(struct summary *s)
{
	const struct root_causes *causes = s->verdict->causes;

	screen_gap(&s->screen);
	if (!causes) {
		print_groups(s, s->groups->ranked);
		return;
	}
	if (causes->active->len)
		print_groups(s, causes->active);
	print_tasks(s, "Not understood", &causes->unexplained, true);
	print_tasks(s, "Idle", &causes->idle, false);
}

static bool is_worth_showing(const struct summary *s, const struct wait *wait)
{
	const struct group *group = wait->group;
	const struct group *busiest = s->groups->ranked->pdata[0];

	if (s->verdict->causes ||
	    share_of(wait->tally.samples, group->tally.samples) < MIN_WAIT_SHARE)
		return false;
	if (!wait->idle)
		return true;
	/* Idle waits matter only where they interrupt work, or are all there is. */
	if (busiest->key.idle)
		return !group_never_ran(group);
	return !group->key.idle;
}

/* The waits that the verdict speaks of are shown, whatever their rank. */
static void print_waits(struct summary *s)
{
	const GPtrArray *ranked = s->waits->ranked;
	u32 start = s->screen.nr_lines, shown = 0, hidden = 0;

	for (u32 i = 0; i < ranked->len; i++) {
		const struct wait *wait = ranked->pdata[i];
		bool named = g_ptr_array_find(s->verdict->told, wait, NULL);

		if (!named && !is_worth_showing(s, wait))
			continue;
		if (!named && (shown >= MAX_WAITS ||
			       s->screen.nr_lines - start > WAIT_LINES)) {
			hidden++;
			continue;
		}
		if (!shown) {
			screen_gap(&s->screen);
			screen_line(&s->screen, BOLD "WAITS");
		}
		print_wait(&s->screen, s->profile, wait, ++shown, false);
	}
	if (hidden)
		screen_line(&s->screen,
			    DIM "... and %s more: report --view waits",
			    word_number(hidden).text);
}

static void print_lines(struct summary *s)
{
	g_autoptr(GArray) lines = hot_lines(s->verdict);
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	int label_width = 0, width = 0;

	for (u32 i = 0; i < lines->len; i++) {
		const char *label =
			g_array_index(lines, struct hot_line, i).group->label;

		label_width = MAX(label_width, text_columns(label));
	}
	for (u32 i = 0; i < lines->len; i++) {
		const struct hot_line *line =
			&g_array_index(lines, struct hot_line, i);
		struct word share = word_estimate(
			tally_estimate(&line->tally, &line->group->tally));
		g_autofree char *cell = text_fit(share.text, 8);
		g_autofree char *label =
			text_fit(line->group->label, label_width);
		g_autofree char *place = frame_brief(line->frame);

		g_ptr_array_add(cells, g_strdup_printf("%s of %s  " BOLD
						       "%s" PLAIN "%s",
						       cell, label, place,
						       line->tally.samples == 1 ?
							       " (one sample)" :
							       ""));
		width = MAX(width, text_columns(cells->pdata[i]));
	}
	if (lines->len) {
		screen_gap(&s->screen);
		screen_line(&s->screen, BOLD "LINES");
	}
	for (u32 i = 0; i < lines->len; i++) {
		g_autofree char *cell = text_fit(cells->pdata[i], width);

		screen_line(&s->screen, "%s  %s", cell,
			    g_array_index(lines, struct hot_line, i).frame->source);
	}
}

static void print_caveats(struct summary *s)
{
	g_autoptr(GPtrArray) caveats = caveats_of(s->groups, MAX_SYMBOL_NOTES);
	g_autofree char *quality = stack_quality_text(s->groups);

	screen_gap(&s->screen);
	screen_wrap(&s->screen, 0, "%s", quality);
	for (u32 i = 0; i < MIN(caveats->len, MAX_CAVEATS); i++)
		screen_wrap(&s->screen, 0, "%s", (char *)caveats->pdata[i]);
	if (caveats->len > MAX_CAVEATS)
		screen_line(&s->screen,
			    DIM "... and %u more: report --format json",
			    caveats->len - MAX_CAVEATS);
}

void summary_show(const struct screen *screen, const struct selection *sel)
{
	struct waits *waits __destroy(waits) = waits_create(sel);
	struct verdict *verdict __destroy(verdict) = verdict_create(waits);
	struct summary summary = {
		.screen = *screen,
		.profile = sel->profile,
		.groups = waits->groups,
		.waits = waits,
		.verdict = verdict,
	};

	print_heading(&summary);
	screen_gap(&summary.screen);
	print_verdict(&summary);
	if (waits->groups->ranked->len) {
		print_threads(&summary);
		print_waits(&summary);
		print_lines(&summary);
	}
	print_caveats(&summary);
	print_gain(&summary);
	print_hint(&summary);
}

void summary_print(FILE *file, const struct selection *sel)
{
	struct screen screen;

	screen_init(&screen, file);
	summary_show(&screen, sel);
}
