// SPDX-License-Identifier: GPL-2.0
/* Sorts address ranges, and finds one by binary search. */
#include "util/ranges.h"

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
	size_t low = 0, high = ranges->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (range_at(ranges, middle)->start <= addr)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? range_at(ranges, low - 1) : NULL;
}

const struct range *ranges_find(const GArray *ranges, u64 addr)
{
	const struct range *range = ranges_floor(ranges, addr);

	return range && addr < range->end ? range : NULL;
}
