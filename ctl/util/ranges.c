// SPDX-License-Identifier: GPL-2.0
/* Sorts address ranges, and finds one by binary search. */
#include "util/ranges.h"

#include "util/sorted.h"

GArray *ranges_create(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct range));
}

static int compare_starts(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

void ranges_sort(GArray *ranges)
{
	g_array_sort(ranges, compare_starts);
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
