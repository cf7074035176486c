// SPDX-License-Identifier: GPL-2.0
/* Builds the phrases that several views share. */
#include "output/phrases.h"

#include "output/screen.h"
#include "profile/idle.h"
#include "profile/names.h"

#define MAX_TARGETS 2
#define MAX_SHOWN_CYCLE 6

const char *preposition(enum resource_kind kind)
{
	return resource_is_thing(kind) ? "on" : "in";
}

char *targets_text(const struct profile *p)
{
	GString *text = g_string_new(NULL);

	for (u32 i = 0; i < MIN(p->targets->len, MAX_TARGETS); i++) {
		const struct target_record *target =
			&g_array_index(p->targets, struct target_record, i);

		g_string_append_printf(text, "%s%s (tgid %u)", i ? ", " : "",
				       profile_string(p, target->name),
				       target->tgid);
	}
	if (p->targets->len > MAX_TARGETS)
		g_string_append_printf(text, " and %u more",
				       p->targets->len - MAX_TARGETS);
	return g_string_free(text, FALSE);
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
	if (!name)
		return g_strdup_printf("thread %u", tid);
	return g_strdup_printf("%s/%u", profile_string(p, name), tid);
}

char *link_text(const struct profile *p, const struct link *link)
{
	const char *name = profile_string(p, link->thread_id.second);

	if (link->key.waker_kind == WAKER_TIMER)
		return g_strdup("a timer");
	if (link->key.waker_kind == WAKER_INTERRUPT)
		return g_strdup("an interrupt");
	if (link->thread_id.nr_pairs == 1)
		return thread_text(p, link->thread_id.first,
				   link->thread_id.second);
	if (!*name)
		return g_strdup_printf("%u threads", link->thread_id.nr_pairs);
	return g_strdup_printf("%s \"%s%s\" threads",
			       word_number(link->thread_id.nr_pairs).text,
			       link->key.role.stem,
			       g_str_equal(name, link->key.role.stem) ? "" : "*");
}

char *wait_text(const struct profile *p, const struct wait *wait)
{
	struct run run = wait_example(wait);
	g_autofree char *what = run_describe(p, &run);
	u32 others = wait->resource.nr_pairs - 1;

	if (run.state == STATE_STOPPED && !run.resource)
		return g_strdup("a stop signal");
	if (!*what)
		return g_strdup("an unknown event");
	if (!others)
		return g_steal_pointer(&what);
	return g_strdup_printf("%s and %s other%s", what,
			       word_number(others).text, plural(others));
}

char *doing_text(const struct profile *p, const struct run *run)
{
	enum resource_kind kind = profile_resource(p, run->resource)->kind;
	g_autofree char *what = run_describe(p, run);

	if (run_is_throttled(p, run))
		return g_strdup_printf("throttled by a cgroup's %s", what);
	if (run->state == STATE_RUNNABLE)
		return g_strdup("queueing for a CPU");
	if (run->state == STATE_STOPPED && run->resource)
		return g_strdup_printf("stopped by the %s", what);
	if (!*what || !state_is_blocked(run->state) || run->state == STATE_STOPPED)
		return g_strdup(state_names[run->state]);
	if (resource_is_thing(kind))
		return g_strdup_printf("waiting for %s", what);
	return g_strdup_printf("in %s", what);
}

char *deadlock_text(const struct profile *p, const GArray *cycle)
{
	GString *text = g_string_new(NULL);

	for (u32 i = 0; i <= cycle->len; i++) {
		const struct run *run =
			&g_array_index(cycle, struct run, i % cycle->len);
		g_autofree char *what = run_describe(p, run);
		g_autofree char *who =
			thread_text(p, profile_thread(p, run->thread)->tid,
				    run->name);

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
