// SPDX-License-Identifier: GPL-2.0
/* Sorts address ranges, and finds one by binary search. */
#include "util/ranges.h"

#include "util/radix_sort.h"
#include "util/sorted.h"

/* For fewer, a radix sort spends more on its counters than it saves. */
#define MANY_RANGES 512

GArray *ranges_create(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct range));
}

static int compare_starts(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static void sort_many(GArray *ranges)
{
	g_autofree struct range *before =
		g_memdup2(ranges->data, ranges->len * sizeof(*before));
	g_autofree u32 *order = radix_order(before, ranges->len, sizeof(*before));

	for (u32 i = 0; i < ranges->len; i++)
		*range_at(ranges, i) = before[order[i]];
}

void ranges_sort(GArray *ranges)
{
	if (ranges->len < MANY_RANGES)
		g_array_sort(ranges, compare_starts);
	else
		sort_many(ranges);
}

const struct range *ranges_floor(const GArray *ranges, u64 addr)
{
	u32 count = count_up_to(ranges, struct range, start, addr);

	return count ? range_at(ranges, count - 1) : NULL;
}

const struct range *ranges_find(const GArray *ranges, u64 addr)
{
	const struct range *range = ranges_floor(ranges, addr);

	return range && addr < range->end ? range : NULL;
}
