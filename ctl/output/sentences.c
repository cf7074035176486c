// SPDX-License-Identifier: GPL-2.0
/* Puts the verdict's sentences in order, and keeps each to two lines. */
#include "output/sentences.h"

#include <string.h>

#include "output/cause_clauses.h"
#include "output/finding_clauses.h"
#include "output/phrases.h"

/* Two lines of a wide terminal. */
#define MAX_COLUMNS 200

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

static void add_many_programs(struct sentence *s, const struct verdict *verdict,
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
			      verdict_is_instant(verdict) };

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
		add_many_programs(&s, verdict, sentences);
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
