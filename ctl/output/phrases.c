// SPDX-License-Identifier: GPL-2.0
/* Builds the phrases that several views share. */
#include "output/phrases.h"

#include "output/screen.h"
#include "profile/names.h"
#include "profile/timeline.h"

#define MAX_TARGETS 2
#define MAX_SHOWN_CYCLE 6

const char *const relation_names[NR_RELATIONS] = {
	[RELATION_HELD] = "held",	  [RELATION_WOKEN] = "woken",
	[RELATION_PEER] = "peer",	  [RELATION_PROBABLY] = "probably",
	[RELATION_ORPHANED] = "orphaned", [RELATION_COMPETES] = "competes",
	[RELATION_LIMITED] = "limited",	  [RELATION_DEVICE] = "device",
};

const char *const relation_texts[NR_RELATIONS] = {
	[RELATION_HELD] = "held by",
	[RELATION_WOKEN] = "woken by",
	[RELATION_PEER] = "peer",
	[RELATION_PROBABLY] = "probably held by",
	[RELATION_ORPHANED] = "left locked by",
	[RELATION_COMPETES] = "competes with",
	[RELATION_LIMITED] = "limited by",
	[RELATION_DEVICE] = "served by",
};

char *list_text(const GPtrArray *shown, u32 total, const char *last_joint)
{
	GString *text = g_string_new(NULL);

	for (u32 i = 0; i < shown->len; i++) {
		if (i)
			g_string_append(text, i + 1 == total ? last_joint : ", ");
		g_string_append(text, shown->pdata[i]);
	}
	if (total > shown->len)
		g_string_append_printf(text, " and %u more", total - shown->len);
	return g_string_free(text, FALSE);
}

char *targets_text(const struct profile *p)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new_with_free_func(g_free);

	if (p->session.scope == SCOPE_ALL)
		return g_strdup("whole machine");
	if (p->session.scope == SCOPE_CGROUP)
		return g_strdup_printf("cgroup %s", p->session.scope_text);
	if (p->session.scope == SCOPE_NAME)
		return g_strdup_printf("processes named %s",
				       p->session.scope_text);
	for (u32 i = 0; i < MIN(p->targets->len, MAX_TARGETS); i++) {
		const struct target_record *target =
			&g_array_index(p->targets, struct target_record, i);

		g_ptr_array_add(shown,
				g_strdup_printf("%s (tgid %u)",
						thread_label(p, target->name),
						target->tgid));
	}
	return list_text(shown, p->targets->len, ", ");
}

char *processes_text(const struct groups *groups)
{
	u32 count = groups->nr_processes;

	if (groups->sel->profile->session.scope == SCOPE_PROCESSES || !count)
		return g_strdup("");
	return g_strdup_printf(" in %s process%s%s", word_number(count).text,
			       count == 1 ? "" : "es",
			       groups->any_kernel ? " and the kernel" : "");
}

char *group_text(const struct group *group)
{
	if (group->nr_threads == 1)
		return g_strdup(group->label);
	return g_strdup_printf("%s x%u", group->label, group->nr_threads);
}

char *thread_text(const struct profile *p, u32 tid, u32 name)
{
	if (!name && !tid)
		return g_strdup("a thread of another PID namespace");
	/* Only of a sampled thread is it known that its name is empty. */
	if (!name && !g_hash_table_contains(p->tids, GUINT_TO_POINTER(tid)))
		return g_strdup_printf("thread %u", tid);
	return g_strdup_printf("%s/%u", thread_label(p, name), tid);
}

char *run_thread_text(const struct profile *p, const struct run *run)
{
	return thread_text(p, profile_thread(p, run->thread)->tid, run->name);
}

char *device_text(const struct profile *p, const struct fact_record *device)
{
	const char *name = profile_string(p, device->name);
	const char *mount = profile_string(p, device->scope);

	if (*name && *mount)
		return g_strdup_printf("%s (%s)", name, mount);
	return g_strdup(*name ? name : mount);
}

char *limit_text(const struct profile *p, const struct fact_record *limit)
{
	const char *name = profile_string(p, limit->name);
	const char *value = profile_string(p, limit->detail);

	if (limit->scope)
		return g_strdup_printf("%s = %s in cgroup %s", name, value,
				       profile_string(p, limit->scope));
	return *value ? g_strdup_printf("%s (%s)", name, value) : g_strdup(name);
}

/* NULL if the edge leads to a thread. */
static char *impersonal_text(const struct profile *p, enum waker_kind waker_kind,
			     const struct fact_record *fact)
{
	if (waker_kind == WAKER_TIMER)
		return g_strdup("a timer");
	if (waker_kind == WAKER_INTERRUPT)
		return g_strdup("an interrupt");
	if (waker_kind == WAKER_THREAD)
		return NULL;
	if (fact->kind == FACT_LIMIT)
		return limit_text(p, fact);
	if (fact->kind == FACT_DEVICE)
		return device_text(p, fact);
	if (fact->kind == FACT_LIKELY_HOLDER)
		return g_strdup_printf("%" PRIu64 " reader%s", fact->value,
				       plural(fact->value));
	return g_strdup(fact->who.name ? profile_string(p, fact->who.name) :
					 "a thread of another PID namespace");
}

char *edge_text(const struct profile *p, const struct edge *edge, u64 tick)
{
	return impersonal_text(p, edge->waker_kind, edge->fact) ?:
		       thread_text(p, edge->who.tid, edge_name(p, edge, tick));
}

char *link_text(const struct profile *p, const struct link *link)
{
	const char *name = profile_string(p, link->thread_id.second);

	if (!link_is_thread(link))
		return impersonal_text(p, link->key.waker_kind, link->fact);
	if (link->thread_id.nr_pairs == 1)
		return thread_text(p, link->thread_id.first,
				   link->thread_id.second);
	if (!*name)
		return g_strdup_printf("%u threads", link->thread_id.nr_pairs);
	return g_strdup_printf("%s \"%s%s\" %s",
			       word_number(link->thread_id.nr_pairs).text,
			       link->key.role.stem,
			       g_str_equal(name, link->key.role.stem) ? "" : "*",
			       link->key.role.entry == main_entry ? "processes" :
								    "threads");
}

char *wait_text(const struct profile *p, const struct wait *wait)
{
	struct run run = wait_example(wait);
	g_autofree char *what = run_describe(p, &run);
	u32 others = wait->resource.nr_pairs - 1;

	if (run.state == STATE_STOPPED)
		return g_strdup_printf("a stop by %s", run_kind(&run)->text);
	if (!*what)
		return g_strdup("an unknown event");
	if (!others || run_kind(&run)->traits & WAIT_NAMELESS)
		return g_steal_pointer(&what);
	return g_strdup_printf("%s and %s other%s", what,
			       word_number(others).text, plural(others));
}

char *doing_text(const struct profile *p, const struct run *run)
{
	g_autofree char *what = run_describe(p, run);

	if (run_is_throttled(run))
		return g_strdup_printf("throttled by a cgroup's %s", what);
	if (run->state == STATE_RUNNABLE)
		return g_strdup("queueing for a CPU");
	if (run->state == STATE_STOPPED)
		return g_strdup_printf("stopped by %s", run_kind(run)->text);
	if (!*what || !state_is_blocked(run->state))
		return g_strdup(state_names[run->state]);
	if (run_kind(run)->traits & WAIT_THING)
		return g_strdup_printf("waiting for %s", what);
	return g_strdup_printf("in %s", what);
}

static char *self_deadlock_text(const struct profile *p, const struct run *run)
{
	g_autofree char *what = run_describe(p, run);
	g_autofree char *who = run_thread_text(p, run);

	if (resource_holder_at(p, run->resource, run_end(run) - 1) ||
	    fact_first(run_facts(p, run), FACT_HOLDER))
		return g_strdup_printf("%s waits for %s, held by itself", who,
				       what);
	if (recognise_holding(p->recogniser, run->kind, run->user_stack) > 1)
		return g_strdup_printf(
			"%s waits for %s, which it took itself in an outer call",
			who, what);
	return g_strdup_printf("%s waits for %s, and has no other thread to release it",
			       who, what);
}

char *deadlock_text(const struct profile *p, const GArray *cycle)
{
	GString *text;

	if (cycle->len == 1)
		return self_deadlock_text(p, (const struct run *)cycle->data);
	text = g_string_new(NULL);
	for (u32 i = 0; i <= cycle->len; i++) {
		const struct run *run =
			&g_array_index(cycle, struct run, i % cycle->len);
		g_autofree char *what = run_describe(p, run);
		g_autofree char *who = run_thread_text(p, run);

		g_string_append(text, who);
		if (i == cycle->len)
			break;
		if (i == MAX_SHOWN_CYCLE) {
			g_string_append_printf(text,
					       ", and so on around %s threads",
					       word_number(cycle->len).text);
			break;
		}
		g_string_append_printf(text, "%s waits for %s, held by ",
				       i ? ", which" : "", what);
	}
	return g_string_free(text, FALSE);
}
