// SPDX-License-Identifier: GPL-2.0
/* Ranks competitors, and turns the best into facts. */
#include "waits/finders/competitors.h"

#include "waits/finders/cgroups.h"
#include "waits/finders/proc.h"

#define MAX_NAMED 8
#define MIN_PERCENT_TOGETHER 25
#define MIN_PERCENT_OF_BEST 25

GArray *competitors_create(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct competitor));
}

static int compare_best_first(const void *a, const void *b)
{
	const struct competitor *x = a, *y = b;

	if (x->use != y->use)
		return x->use < y->use ? 1 : -1;
	return (x->tgid > y->tgid) - (x->tgid < y->tgid);
}

static u64 sum_of(const GArray *competitors)
{
	u64 sum = 0;

	for (u32 i = 0; i < competitors->len; i++)
		sum += g_array_index(competitors, struct competitor, i).use;
	return sum;
}

void competitors_select(GArray *competitors, u64 total)
{
	const struct competitor *all = (const void *)competitors->data;
	u64 sum = sum_of(competitors);
	u32 count = 0;

	g_array_sort(competitors, compare_best_first);
	if (sum && sum * 100 >= total * MIN_PERCENT_TOGETHER) {
		while (count < MIN(competitors->len, MAX_NAMED) &&
		       all[count].use * 100 >= all[0].use * MIN_PERCENT_OF_BEST)
			count++;
	}
	g_array_set_size(competitors, count);
}

bool search_add_competitors(struct search *search, GArray *competitors,
			    u64 total, const char *controller,
			    const struct finder_fact *fact)
{
	u32 nr_facts = search->facts->len;

	/* The counters of the whole and of its parts are not read at one instant. */
	total = MAX(total, sum_of(competitors));
	competitors_select(competitors, total);
	for (u32 i = 0; total && i < competitors->len; i++) {
		const struct competitor *one =
			&g_array_index(competitors, struct competitor, i);
		g_autofree char *comm = process_name(one->tgid);
		g_autofree char *cgroup = cgroup_path_of(one->tgid, controller);
		struct finder_fact named = *fact;

		named.kind = FACT_COMPETITOR;
		named.tid = named.tgid = one->tgid;
		named.comm = comm ?: one->comm;
		named.detail = one->detail ?: fact->detail;
		named.scope = cgroup;
		named.value = MAX(1, (one->use * 100 + total / 2) / total);
		if (named.comm)
			search_add(search, &named);
	}
	return search->facts->len > nr_facts;
}
