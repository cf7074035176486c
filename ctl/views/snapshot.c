// SPDX-License-Identifier: GPL-2.0
/* The output of sampctl snapshot: every thread's stacks at one tick. */
#include "views/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/graph.h"
#include "analysis/snapshot.h"
#include "output/cause_clauses.h"
#include "output/caveats.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "output/sentences.h"
#include "profile/arguments.h"
#include "profile/names.h"
#include "profile/timeline.h"

#define INDENT 4
#define MAX_RESOURCES 4
#define MAX_PROGRAMS 8
/* Fewer consecutive ids are spelled out, so that a search finds each. */
#define MIN_RANGE 100

static void print_heading(struct screen *screen, const struct snapshot *s)
{
	g_autofree char *targets = targets_text(s->profile);
	g_autofree char *processes = processes_text(s->waits->groups);
	g_autoptr(GString) text = g_string_new(NULL);
	const char *separator = ": ";

	g_string_printf(text, BOLD "%s" PLAIN "  ", targets);
	g_string_append_printf(text, "%s thread%s%s",
			       word_number(s->nr_threads).text,
			       plural(s->nr_threads), processes);
	for (int state = 0; state < NR_STATES; state++) {
		if (!s->states[state])
			continue;
		g_string_append_printf(text, "%s%s %s", separator,
				       word_number(s->states[state]).text,
				       state_names[state]);
		separator = ", ";
	}
	screen_wrap(screen, 0, "%s", text->str);
}

/* What the reader of a bug report needs to know. */
static void print_machine(struct screen *screen, const struct profile *p)
{
	g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(
		(s64)(p->session.start_realtime_ns / NSEC_PER_SEC));
	g_autofree char *when = g_date_time_format(start, "%F %T UTC");

	screen_wrap(screen, 0, "Linux %s, %s, %u CPU%s, %s",
		    p->session.kernel_release, p->session.arch,
		    p->session.nr_cpus, plural(p->session.nr_cpus), when);
}

struct thread_label {
	const char *name;
	u32 tid;
};

static int compare_labels(const void *a, const void *b)
{
	const struct thread_label *x = a, *y = b;

	return strcmp(x->name, y->name) ?: descending(y->tid, x->tid);
}

/* How many labels from the first have one name and consecutive ids. */
static u32 range_length(const struct thread_label *first, u32 most)
{
	u32 length = 1;

	while (length < most && first[length].name == first->name &&
	       first[length].tid == first->tid + length)
		length++;
	return length;
}

static void print_threads(struct screen *screen, const struct snapshot *s,
			  const GArray *runs)
{
	g_autofree struct thread_label *labels =
		g_new(struct thread_label, runs->len);
	g_autoptr(GString) text = g_string_new(NULL);

	for (u32 i = 0; i < runs->len; i++) {
		const struct run *run = &g_array_index(runs, struct run, i);

		labels[i].name = thread_label(s->profile, run->name);
		labels[i].tid = profile_thread(s->profile, run->thread)->tid;
	}
	qsort(labels, runs->len, sizeof(*labels), compare_labels);

	for (u32 i = 0; i < runs->len; i++) {
		u32 length = range_length(&labels[i], runs->len - i);

		if (!i || labels[i].name != labels[i - 1].name)
			g_string_append_printf(text, "%s" BOLD "%s" PLAIN,
					       i ? ", " : "", labels[i].name);
		g_string_append_printf(text, " %u", labels[i].tid);
		if (length >= MIN_RANGE) {
			i += length - 1;
			g_string_append_printf(text, "-%u", labels[i].tid);
		}
	}
	screen_wrap(screen, 2, "%s", text->str);
}

static void append_age(const struct snapshot *s, GString *text, const GArray *runs)
{
	s64 now = (s64)tick_time_ns(s->profile, s->tick + 1);
	u64 least = UINT64_MAX, most = 0;
	bool old = false;

	for (u32 i = 0; i < runs->len; i++) {
		const struct run *run = &g_array_index(runs, struct run, i);

		if (!state_is_blocked(run->state) || !run->since_ns ||
		    run->since_ns >= now)
			continue;
		least = MIN(least, (u64)now - run->since_ns);
		most = MAX(most, (u64)now - run->since_ns);
		old |= run->flags & RUN_OLD;
	}
	if (!most)
		return;
	g_string_append(text, old ? ", for about " : ", for ");
	if (!g_str_equal(word_duration(least).text, word_duration(most).text))
		g_string_append_printf(text, "%s to ", word_duration(least).text);
	g_string_append(text, word_duration(most).text);
}

static void append_resources(const struct snapshot *s, GString *text,
			     const GArray *runs)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	const struct run *run = (const struct run *)runs->data;
	g_autofree char *first = run_describe(s->profile, run);

	if (!*first || (run->state == STATE_RUNNABLE && !run_is_throttled(run)))
		return;
	g_string_append_printf(text, " %s %s",
			       run->state == STATE_STOPPED ? "by" :
							     preposition(run),
			       first);
	if (run_kind(run)->traits & WAIT_NAMELESS)
		return;
	for (u32 i = 0; i < runs->len; i++) {
		const char *name =
			profile_resource(s->profile, run[i].resource)->name;

		if (g_hash_table_add(seen, (void *)name) && i && *name &&
		    g_hash_table_size(seen) <= MAX_RESOURCES)
			g_string_append_printf(text, ", %s", name);
	}
	if (g_hash_table_size(seen) > MAX_RESOURCES)
		g_string_append_printf(text, " and %u more",
				       g_hash_table_size(seen) - MAX_RESOURCES);
}

static void print_culprit(struct screen *screen, const struct snapshot *s,
			  const struct run *waiter)
{
	const struct profile *p = s->profile;
	struct graph graph = graph_of(s->sel);
	g_autofree char *doing = NULL;
	g_autofree char *who = NULL;
	struct edge edge;
	struct run run;

	/* A wake-up is of a later moment than the snapshot. */
	if (!graph_edge(&graph, waiter, s->tick, &edge) ||
	    edge.relation == RELATION_WOKEN) {
		if (run_kind(waiter)->traits & WAIT_LOCK)
			screen_line(screen, "  holder unknown");
		return;
	}
	who = edge_text(p, &edge, s->tick);
	if (edge.relation != RELATION_ORPHANED &&
	    thread_run_at(p, edge.thread, s->tick, &run))
		doing = doing_text(p, &run);
	screen_wrap(screen, 2, "%s " BOLD "%s" PLAIN "%s%s",
		    relation_texts[edge.relation], who,
		    doing ? ", which is " : "", doing ?: "");
}

/* "of db/7 in /system.slice/db.service", less what its own name says. May be NULL. */
static char *home_of(const struct profile *p, u32 thread)
{
	const struct process_info *process = thread_process(p, thread);
	bool in_cgroup = *process->cgroup && !g_str_equal(process->cgroup, "/");

	if (profile_thread(p, thread)->tid == process->tgid)
		return in_cgroup ? g_strconcat("in ", process->cgroup, NULL) :
				   NULL;
	return g_strdup_printf("of %s/%u%s%s", process->name, process->tgid,
			       in_cgroup ? " in " : "",
			       in_cgroup ? process->cgroup : "");
}

static void print_processes(struct screen *screen, const struct snapshot *s,
			    const GArray *runs)
{
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) text = g_string_new(NULL);

	for (u32 i = 0; i < runs->len; i++) {
		char *home = home_of(s->profile,
				     g_array_index(runs, struct run, i).thread);

		if (!home || !g_hash_table_add(seen, home))
			continue;
		if (g_hash_table_size(seen) <= MAX_RESOURCES)
			g_string_append_printf(text, "%s%s",
					       text->len ? ", " : "", home);
	}
	if (g_hash_table_size(seen) > MAX_RESOURCES)
		g_string_append_printf(text, " and %u more",
				       g_hash_table_size(seen) - MAX_RESOURCES);
	if (text->len)
		screen_wrap(screen, 2, DIM "%s", text->str);
}

static void print_group(struct screen *screen, const struct snapshot *s,
			const struct stack_group *group)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const GArray *runs = group->runs;

	g_string_printf(text, BOLD "%s thread%s" PLAIN "%s %s%s" PLAIN,
			word_number(runs->len).text, plural(runs->len),
			group->key.outside ? " outside the target" : "",
			state_style(group->key.state),
			state_names[group->key.state]);
	append_resources(s, text, runs);
	append_age(s, text, runs);
	if (group->urgency == URGENCY_DEADLOCKED)
		g_string_append(text, RED "  <- deadlock");

	screen_gap(screen);
	screen_wrap(screen, 0, "%s", text->str);
	print_threads(screen, s, runs);
	if (s->verdict->causes)
		print_processes(screen, s, runs);
	print_culprit(screen, s, (const struct run *)runs->data);
	print_stacks_with_values(screen, s->profile,
				 (const struct run *)runs->data, runs->len,
				 INDENT);
}

static void mark_objects(const struct profile *p, u32 stack, bool *shown)
{
	for_each_caller(p, at, stack)
		shown[profile_leaf(p, at)->object] = true;
}

/* A note about a binary matters only if that is among the @shown. */
static void print_notes(struct screen *screen, const struct profile *p,
			const bool *shown)
{
	u32 printed = 0;

	for (u32 i = 0; i < p->notes->len; i++) {
		const struct note_record *note =
			&g_array_index(p->notes, struct note_record, i);

		if (note->object && !shown[note->object])
			continue;
		if (!printed++)
			screen_gap(screen);
		screen_wrap(screen, 0, "%s", profile_string(p, note->text));
	}
	if (profile_has_values(p) && p->values->len == 1) {
		screen_gap(screen);
		screen_wrap(screen, 0, NO_VALUES_FOUND);
	}
}

static void print_verdict(struct screen *screen, const struct snapshot *s)
{
	g_autoptr(GPtrArray) sentences = verdict_sentences(s->verdict);
	u32 count = s->verdict->causes ? sentences->len : 1;

	for (u32 i = 0; i < count; i++) {
		g_autofree char *text = sentence_styled(sentences->pdata[i]);

		screen_wrap(screen, 0, "%s", text);
	}
	/* The sentences begin with the deadlocks. */
	for (u32 i = MIN(count, MAX_DEADLOCKS); i < s->deadlocks->len; i++) {
		g_autofree char *text =
			deadlock_text(s->profile, s->deadlocks->pdata[i]);

		screen_wrap(screen, 0, BOLD RED "Deadlock" PLAIN ": %s.", text);
	}
}

static void print_left_out(struct screen *screen, const struct snapshot *s)
{
	const struct root_causes *causes = s->verdict->causes;
	g_autofree char *unexplained =
		task_set_line(s->profile, "Not understood",
			      &causes->unexplained, MAX_PROGRAMS);
	g_autofree char *idle =
		task_set_line(s->profile, "Idle", &causes->idle, 0);

	screen_gap(screen);
	if (unexplained)
		screen_wrap(screen, 0, "%s.", unexplained);
	if (idle)
		screen_wrap(screen, 0, "%s.", idle);
	screen_wrap(screen, 0,
		    "--sleepers prints the stacks that are left out here.");
}

void snapshot_print(FILE *file, const struct profile *p, u64 tick, bool sleepers)
{
	struct snapshot *s __destroy(snapshot) = snapshot_create(p, tick);
	g_autofree bool *shown = g_new0(bool, p->objects->len);
	bool left_out = false;
	struct screen screen;

	screen_init(&screen, file);
	print_heading(&screen, s);
	if (p->session.scope != SCOPE_PROCESSES)
		print_machine(&screen, p);
	screen_gap(&screen);
	print_verdict(&screen, s);
	for (u32 i = 0; i < s->ranked->len; i++) {
		const struct stack_group *group = s->ranked->pdata[i];
		const struct run *run = (const struct run *)group->runs->data;

		if (!sleepers && stack_group_is_quiet(s, group)) {
			left_out = true;
			continue;
		}
		print_group(&screen, s, group);
		mark_objects(p, run->kernel_stack, shown);
		mark_objects(p, run->user_stack, shown);
	}
	if (left_out)
		print_left_out(&screen, s);
	print_notes(&screen, p, shown);
}
