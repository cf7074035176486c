// SPDX-License-Identifier: GPL-2.0
/* An array of facts for each subject, in order of time. */
#include "profile/fact_table.h"

#include "util/sorted.h"
#include "waits/catalogue.h"

struct fact_history {
	struct fact_subject key;
	GArray *facts;
};

struct fact_subject fact_subject_of(u32 tgid, u8 kind, u32 resource, u32 volume,
				    u32 user_stack)
{
	if (!kind || wait_kinds[kind].signs->resources & 1U << RESOURCE_CPU_QUOTA)
		return (struct fact_subject){ .tgid = tgid };
	/* A stopped run has no resource, whatever call it was stopped in. */
	if (wait_kinds[kind].finders & FIND_TRACER)
		return (struct fact_subject){ .tgid = tgid, .kind = kind };
	/* All polls have one resource, so only their stacks tell them apart. */
	if (wait_kinds[kind].finders & FIND_POLLED)
		return (struct fact_subject){ tgid, UINT32_MAX,
					      .user_stack = user_stack };
	if (volume && wait_kinds[kind].traits & WAIT_SYSTEM)
		return (struct fact_subject){ tgid, kind, .volume = volume };
	return (struct fact_subject){ tgid, kind, .resource = resource };
}

struct intern *fact_table_create(void)
{
	return intern_create_for(struct fact_history);
}

void fact_table_destroy(struct intern *table)
{
	for (u32 id = 1; id <= intern_count(table); id++)
		g_array_unref(
			((struct fact_history *)intern_at(table, id))->facts);
	intern_destroy(table);
}

static u64 tick_at(const GArray *facts, u32 index)
{
	return g_array_index(facts, struct fact_record, index).tick;
}

void fact_table_add(struct intern *table, struct fact_subject subject,
		    const struct fact_record *fact)
{
	struct fact_history *history = intern_entry(table, &subject);

	if (!history->facts)
		history->facts = g_array_new(FALSE, FALSE, sizeof(*fact));
	/* A slow finder's answer may come after a newer one. */
	if (!history->facts->len ||
	    fact->tick >= tick_at(history->facts, history->facts->len - 1))
		g_array_append_vals(history->facts, fact, 1);
}

static u32 count_before(const GArray *facts, u64 tick)
{
	return tick ? count_up_to(facts, struct fact_record, tick, tick - 1) : 0;
}

static struct fact_set set_before(const GArray *facts, u64 end_tick)
{
	u32 last = MAX(count_before(facts, end_tick), 1) - 1;
	u32 first = count_before(facts, tick_at(facts, last));

	while (last + 1 < facts->len &&
	       tick_at(facts, last + 1) == tick_at(facts, first))
		last++;
	return (struct fact_set){ &g_array_index(facts, struct fact_record, first),
				  last + 1 - first };
}

struct fact_set fact_table_find(const struct intern *table,
				struct fact_subject subject, u64 end_tick)
{
	const struct fact_history *history =
		intern_at(table, intern_find(table, &subject));

	return history->facts ? set_before(history->facts, end_tick) :
				(struct fact_set){};
}

void fact_table_forget(struct intern *table, u64 tick)
{
	for (u32 id = 1; id <= intern_count(table); id++) {
		GArray *facts =
			((struct fact_history *)intern_at(table, id))->facts;

		g_array_remove_range(facts, 0,
				     set_before(facts, tick).facts -
					     (struct fact_record *)facts->data);
	}
}

const struct fact_record *fact_first(struct fact_set set, enum fact_kind kind)
{
	for_each_fact(set, fact) {
		if (fact->kind == kind)
			return fact;
	}
	return NULL;
}
