// SPDX-License-Identifier: GPL-2.0
/* Names the device, the limit or the gap in knowledge at which a chain ends. */
#include "output/root_text.h"

#include "output/phrases.h"

const char *const root_kind_names[NR_ROOT_KINDS] = {
	[ROOT_THREAD] = "code",	      [ROOT_CPU] = "cpu",
	[ROOT_DEVICE] = "device",     [ROOT_LIMIT] = "limit",
	[ROOT_DEADLOCK] = "deadlock", [ROOT_UNKNOWN] = "unknown",
	[ROOT_IDLE] = "idle",	      [ROOT_LOST] = "lost",
};

static const char *const plain_texts[NR_ROOT_KINDS] = {
	[ROOT_CPU] = "queueing for a CPU", [ROOT_LIMIT] = "a CPU quota",
	[ROOT_DEADLOCK] = "deadlock",	   [ROOT_UNKNOWN] = "no known root",
	[ROOT_IDLE] = "waiting for work",  [ROOT_LOST] = "lost",
};

static char *competitor_text(const struct profile *p, enum root_kind kind,
			     const struct fact_record *fact)
{
	const char *who = fact->who.name ? profile_string(p, fact->who.name) :
					   "another process";

	if (kind == ROOT_CPU)
		return g_strdup_printf("%s, shared with %s", plain_texts[kind],
				       who);
	return g_strdup_printf("waiting for %s, shared with %s",
			       profile_string(p, fact->name), who);
}

char *root_text(const struct profile *p, const struct critical_root *root)
{
	const struct fact_record *fact = root->fact;
	g_autofree char *device = NULL;

	if (root->unsampled.name)
		return g_strdup_printf("%s: %s was not sampled",
				       plain_texts[root->kind],
				       profile_string(p, root->unsampled.name));
	if (!fact)
		return g_strdup(plain_texts[root->kind]);
	if (fact->kind == FACT_COMPETITOR)
		return competitor_text(p, root->kind, fact);
	if (fact->kind == FACT_LIMIT)
		return limit_text(p, fact);
	device = device_text(p, fact);
	return g_strconcat("waiting for ", device, NULL);
}
