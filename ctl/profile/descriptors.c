// SPDX-License-Identifier: GPL-2.0
/* Sorts a wait's descriptors into those that bring work and those that owe something. */
#include "profile/descriptors.h"

#include <string.h>

#include "profile/timeline.h"

struct descriptors run_descriptors(const struct profile *p, const struct run *run)
{
	struct fact_set facts = run_facts(p, run);
	struct descriptors d = {};

	for_each_fact(facts, fact) {
		const char *awaited = profile_string(p, fact->detail);
		bool reply = !strcmp(awaited, "a reply");
		bool input = reply || !*awaited || !strcmp(awaited, "data");

		d.unanswered |= fact->kind == FACT_NOTHING && fact->detail;
		if (fact->kind != FACT_DESCRIPTOR)
			continue;
		d.any = true;
		if (fact->value == DESCRIPTOR_INTERNAL)
			continue;
		if (!strcmp(awaited, "a reply, if one is due"))
			d.just_sent = d.just_sent ?: fact;
		else if (fact->value != DESCRIPTOR_LISTENER &&
			 (!input || (reply && fact->value == DESCRIPTOR_CLIENT)))
			d.owed = d.owed ?: fact;
		else if (fact->value == DESCRIPTOR_LISTENER ||
			 fact->value == DESCRIPTOR_ACCEPTED ||
			 fact->value == DESCRIPTOR_TERMINAL)
			d.serves = true;
		else
			d.open = d.open ?: fact;
	}
	return d;
}

const struct fact_record *run_awaited_descriptor(const struct profile *p,
						 const struct run *run)
{
	struct descriptors d = run_descriptors(p, run);

	if (d.owed || d.open || d.just_sent)
		return d.owed ?: d.open ?: d.just_sent;
	/* A write or a connect is held up whoever began the connection. */
	return run_kind(run)->evidence == BY_NOTHING ?
		       fact_first(run_facts(p, run), FACT_DESCRIPTOR) :
		       NULL;
}
