// SPDX-License-Identifier: GPL-2.0
/* Gives each root cause its sentence, its root and the ids of its tasks. */
#include "output/cause_table.h"

#include "output/cause_clauses.h"
#include "output/common_columns.h"
#include "output/sentences.h"
#include "profile/names.h"

static const char *const scope_names[NR_SCOPES] = {
	[SCOPE_PROCESSES] = "processes",
	[SCOPE_ALL] = "all",
	[SCOPE_CGROUP] = "cgroup",
	[SCOPE_NAME] = "name",
};

static const char *const cause_kind_names[NR_ROOT_CAUSE_KINDS] = {
	[CAUSE_THREAD] = "thread", [CAUSE_DEVICE] = "device",
	[CAUSE_LIMIT] = "limit",   [CAUSE_WAIT] = "wait",
	[CAUSE_CPU] = "cpu",
};

static const char *const severity_names[] = {
	[SEVERITY_MINOR] = "minor",
	[SEVERITY_SLOW] = "slow",
	[SEVERITY_STUCK] = "stuck",
};

static json_t *cause_json(const struct verdict *verdict,
			  const struct root_cause *cause)
{
	const struct groups *groups = verdict->waits->groups;
	const struct profile *p = groups->sel->profile;
	const struct run *root = &cause->root.whole;
	const GArray *threads = cause->tasks.threads;
	g_autoptr(GString) text = g_string_new(NULL);
	struct sentence s = { text, groups, p, SAY_ALL,
			      verdict_is_instant(verdict) };
	json_t *tids = json_array();
	u32 root_tid = cause->root.unsampled.tid ?:
			       profile_thread(p, root->thread)->tid;

	say_root_cause(&s, verdict, cause, true);
	for (u32 i = 0; i < threads->len; i++)
		json_array_append_new(
			tids,
			json_integer(
				profile_thread(p, g_array_index(threads, u32, i))
					->tid));
	return json_pack("{s:s, s:s, s:s, s:s, s:I, s:I, s:f, s:f, s:o, s:o}",
			 "text", text->str, "kind", cause_kind_names[cause->kind],
			 "severity", severity_names[cause->severity], "reason",
			 run_kind(root)->name, "tasks", (json_int_t)threads->len,
			 "processes", (json_int_t)cause->tasks.nr_processes,
			 "load", share_of(cause->tasks.samples, verdict->ticks),
			 "age", ns_seconds((s64)cause->age_ns), "root_tid",
			 cause->kind == CAUSE_THREAD ? json_integer(root_tid) :
						       json_null(),
			 "tids", tids);
}

void verdict_add_json(json_t *document, const struct verdict *verdict)
{
	const struct session_record *session =
		&verdict->waits->groups->sel->profile->session;
	g_autoptr(GPtrArray) sentences = verdict_sentences(verdict);
	json_t *findings = json_array(), *causes = json_array();

	for (u32 i = 0; i < sentences->len; i++)
		json_array_append_new(findings, json_string(sentences->pdata[i]));
	for (u32 i = 0; verdict->causes && i < verdict->causes->ranked->len; i++)
		json_array_append_new(causes,
				      cause_json(verdict,
						 verdict->causes->ranked->pdata[i]));
	json_object_update_new(document,
			       json_pack("{ss ss so so}", "scope",
					 scope_names[session->scope], "target",
					 session->scope_text, "findings",
					 findings, "root_causes", causes));
}
