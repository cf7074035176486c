// SPDX-License-Identifier: GPL-2.0
/* Picks the catalogue's hint that is nearest to the root of the verdict. */
#include "output/hint.h"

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
		if (link->key.relation == RELATION_LIMITED &&
		    kind->finders & FIND_IO_LIMIT)
			return limit_hint(p, link->fact);
		/* Such a hint would only lead to the thread that the chain names. */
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

static char *root_cause_hint(const struct profile *p,
			     const struct verdict *verdict)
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
		return root_cause_hint(p, verdict);
	if (verdict->blind)
		return chain_hint(p, verdict->blind);
	if (!f->wait)
		return hint_for(p,
				f->spot.kernel_share >= MOSTLY_IN_KERNEL ?
					f->spot.kind :
					NULL,
				f->spot.latest.thread);
	hint = chain_hint(p, f->wait);
	if (!hint && f->kind == VERDICT_UNKNOWN)
		return g_strdup(
			"find the code that should end this wait; report --view waits has its whole stacks");
	return hint;
}
