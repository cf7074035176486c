// SPDX-License-Identifier: GPL-2.0
/* Only pairs that are not in the lead are looked up in the table. */
#include "util/most_common.h"

struct pair_count {
	struct pair_count_key {
		const struct most_common *most;
		u32 first;
		u32 second;
	} key;
	u64 count; /* Out of date while the pair leads. */
};

struct intern *pair_counts_create(void)
{
	return intern_create_for(struct pair_count);
}

static struct pair_count *count_of(struct intern *counts,
				   const struct most_common *most, u32 first,
				   u32 second)
{
	return intern_entry(counts,
			    &(struct pair_count_key){ most, first, second });
}

void most_common_add(struct intern *counts, struct most_common *most, u32 first,
		     u32 second, u64 count)
{
	struct pair_count *pair;

	if (!most->nr_pairs)
		*most = (struct most_common){ first, second, 0, 1 };
	if (first == most->first && second == most->second) {
		most->count += count;
		return;
	}

	pair = count_of(counts, most, first, second);
	most->nr_pairs += !pair->count;
	pair->count += count;
	if (pair->count > most->count) {
		count_of(counts, most, most->first, most->second)->count =
			most->count;
		most->first = first;
		most->second = second;
		most->count = pair->count;
	}
}
