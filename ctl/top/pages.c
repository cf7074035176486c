// SPDX-License-Identifier: GPL-2.0
/* Prints the overview, the rows of threads, a thread's page and the help. */
#include "top/pages.h"

#include "output/frames.h"
#include "output/phrases.h"
#include "output/sentences.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "top/terminal.h"
#include "views/view.h"

#define NAME_COLUMNS 15
#define INDENT 4

/* The letters of ps, and Q for a runnable thread, which ps shows as R. */
static const char state_letters[NR_STATES] = {
	[STATE_RUNNING] = 'R',	[STATE_RUNNABLE] = 'Q',
	[STATE_SLEEPING] = 'S', [STATE_UNINTERRUPTIBLE] = 'D',
	[STATE_STOPPED] = 'T',	[STATE_LOST] = '?',
};

static u64 now(const struct selection *sel)
{
	return sel->end_tick - 1;
}

static void print_targets(struct screen *screen, const struct selection *sel)
{
	const struct profile *p = sel->profile;
	g_autofree char *targets = targets_text(p);
	u64 ticks = sel->end_tick - sel->first_tick;

	screen_line(screen, BOLD "%s" PLAIN "  the last %.1f s at %s Hz", targets,
		    samples_seconds(p, ticks), word_number(p->session.hz).text);
}

static void print_states(struct screen *screen, const GArray *rows)
{
	g_autoptr(GString) text = g_string_new(NULL);
	u32 states[NR_STATES] = {}, alive = 0;
	u64 lost = 0;

	for (u32 i = 0; i < rows->len; i++) {
		const struct row *row = &g_array_index(rows, struct row, i);

		states[row->latest.state] += !row->exited;
		alive += !row->exited;
		lost += row->tally.states[STATE_LOST];
	}
	for (int state = 0; state < NR_STATES; state++) {
		if (states[state])
			g_string_append_printf(text, "%s %s%s %s" PLAIN,
					       text->len ? "," : ":",
					       state_style(state),
					       word_number(states[state]).text,
					       state_names[state]);
	}
	if (lost)
		g_string_append_printf(text, "; %s sample%s lost",
				       word_number(lost).text, plural(lost));
	screen_line(screen, "%s thread%s%s", word_number(alive).text,
		    plural(alive), text->str);
}

void print_overview(struct screen *screen, const struct selection *sel,
		    const GArray *rows)
{
	g_autofree char *headline = headline_of(sel);

	print_targets(screen, sel);
	print_states(screen, rows);
	screen_wrap(screen, 0, "%s", headline);
}

void print_row_heading(struct screen *screen)
{
	screen_line(screen, BOLD "%7s %-*s " STATE_HEADING " S %8s  NOW", "TID",
		    NAME_COLUMNS, "NAME", "FOR");
}

/* A wake-up is in the future of the moment that is shown. */
static bool edge_now(const struct selection *sel, const struct run *run,
		     struct edge *edge)
{
	struct graph graph = graph_of(sel);

	return run_waits(run) && graph_edge(&graph, run, now(sel), edge) &&
	       edge->relation != RELATION_WOKEN;
}

/* "mutex db_lock, held by flusher/117". Empty for a run that is no wait. */
static char *wait_now(const struct selection *sel, const struct run *run)
{
	const struct profile *p = sel->profile;
	g_autofree char *what = run_waits(run) ? run_describe(p, run) :
						 g_strdup("");
	g_autofree char *who = NULL;
	struct edge edge;

	if (!*what || !edge_now(sel, run, &edge))
		return g_steal_pointer(&what);
	who = edge_text(p, &edge, now(sel));
	return g_strdup_printf("%s, %s %s", what, relation_texts[edge.relation],
			       who);
}

void print_row(struct screen *screen, const struct selection *sel,
	       const struct row *row, bool selected)
{
	const struct run *run = &row->latest;
	g_autoptr(GString) text = g_string_new(selected ? SELECTED : "");
	g_autofree char *name = text_fit(row->name, NAME_COLUMNS);
	g_autofree char *wait = NULL;
	g_autofree char *where = NULL;

	g_string_append_printf(text, "%7u %s %s ", row->tid, name,
			       word_states(&row->tally, row->tally.samples).text);
	if (row->exited) {
		screen_line(screen, "%s" DIM "X %8s  exited", text->str, "");
		return;
	}
	wait = wait_now(sel, run);
	g_string_append_printf(text, "%s%c" PLAIN " %8s  %s%s" PLAIN "%s",
			       state_style(run->state), state_letters[run->state],
			       row->age_ns ? word_duration(row->age_ns).text : "",
			       row->deadlocked ? RED : "", wait,
			       *wait ? "  " : "");
	where = stack_brief(sel->profile, run->user_stack ?: run->kernel_stack,
			    screen->width - text_columns(text->str));
	screen_line(screen, "%s%s%s", text->str, *wait ? DIM : "", where);
}

u32 holder_now(const struct selection *sel, u32 thread)
{
	struct edge edge;
	struct run run;

	if (!thread_run_at(sel->profile, thread, now(sel), &run) ||
	    !edge_now(sel, &run, &edge))
		return 0;
	return edge.thread;
}

static void print_now(struct screen *screen, const struct selection *sel,
		      u32 thread)
{
	const struct profile *p = sel->profile;
	g_autofree char *who = thread_text(p, profile_thread(p, thread)->tid,
					   thread_name_at(p, thread, now(sel)));
	g_autofree char *wait = NULL;
	g_autofree char *age = NULL;
	struct run run;

	if (!thread_run_at(p, thread, now(sel), &run)) {
		screen_line(screen, BOLD "%s" PLAIN " has exited", who);
		return;
	}
	wait = wait_now(sel, &run);
	if (run_waits(&run))
		age = g_strconcat(run.flags & RUN_OLD ? " for about " : " for ",
				  word_duration(run_length_ns(p, &run)).text,
				  NULL);
	screen_wrap(screen, 0, BOLD "%s" PLAIN "%s is %s%s" PLAIN "%s%s%s", who,
		    profile_thread(p, thread)->outside ? ", outside the target," :
							 "",
		    state_style(run.state), state_names[run.state], age ?: "",
		    *wait ? " in " : "", wait);
	print_full_stacks(screen, p, &run, INDENT);
}

static void print_stacks(struct screen *screen, const struct selection *sel)
{
	struct report report = { .limit = NO_LIMIT };
	g_autoptr(GError) err = NULL;

	report_init(&report, sel, screen);
	if (!stacks_view.write(&report, &err))
		screen_wrap(screen, 0, "%s", err->message);
}

void print_thread_page(struct screen *screen, const struct selection *sel,
		       u32 thread)
{
	const struct profile *p = sel->profile;
	g_autofree char *tid =
		g_strdup_printf("%u", profile_thread(p, thread)->tid);
	g_autoptr(GPtrArray) threads = g_ptr_array_new();
	struct filter filter = {
		.threads = threads,
		.from_ns = tick_time_ns(p, sel->first_tick),
		.to_ns = tick_time_ns(p, sel->end_tick),
	};
	struct selection *own __destroy(selection) = NULL;

	print_now(screen, sel, thread);
	if (profile_thread(p, thread)->outside)
		return;
	g_ptr_array_add(threads, tid);
	own = selection_create(p, &filter);
	screen_gap(screen);
	screen_line(screen, BOLD "ALL ITS STACKS");
	print_stacks(screen, own);
}

void print_help_page(struct screen *screen)
{
	static const char *const entries[][2] = {
		{ "Up Down k j", "Move; also PgUp, PgDn, Home or g, End or G" },
		{ "Enter Right",
		  "Show the thread's stacks; there, those of its holder" },
		{ "Esc Left", "Back to the threads" },
		{ "/", "Only threads with some text in their name, id or wait" },
		{ "s", "Sort by activity, running, wait length, name or id" },
		{ "w", "Show the summary: who waits for whom" },
		{ "Space", "Pause sampling, or resume it" },
		{ "q", "Quit" },
		{ "", "" },
		{ "run queue block",
		  "Shares of the time: on a CPU, waiting for one, blocked" },
		{ "S", "R running, Q queueing for a CPU, S sleeping," },
		{ "", "D uninterruptible, T stopped, X exited, ? lost" },
		{ "FOR", "How long the present wait has lasted" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
		screen_line(screen, BOLD "%-17s" PLAIN "%s", entries[i][0],
			    entries[i][1]);
}
