// SPDX-License-Identifier: GPL-2.0
/* Sorts by one digit at a time, from the lowest, and only where the keys differ. */
#include "util/radix_sort.h"

#include <glib.h>

#define DIGIT_BITS 11
#define RADIX (1 << DIGIT_BITS)

static u64 key_at(const void *items, size_t size, u32 index)
{
	return *(const u64 *)((const char *)items + index * size);
}

static void sort_by_digit(const void *items, u32 count, size_t size, int shift,
			  const u32 *from, u32 *to)
{
	u32 places[RADIX] = {}, total = 0;

	for (u32 i = 0; i < count; i++)
		places[(key_at(items, size, i) >> shift) % RADIX]++;
	for (u32 digit = 0; digit < RADIX; digit++) {
		u32 nr_items = places[digit];

		places[digit] = total;
		total += nr_items;
	}
	for (u32 i = 0; i < count; i++)
		to[places[(key_at(items, size, from[i]) >> shift) % RADIX]++] =
			from[i];
}

u32 *radix_order(const void *items, u32 count, size_t size)
{
	g_autofree u32 *spare = g_new(u32, count);
	u32 *order = g_new(u32, count);
	u64 differing = 0;

	for (u32 i = 0; i < count; i++) {
		order[i] = i;
		differing |= key_at(items, size, i) ^ key_at(items, size, 0);
	}
	while (differing) {
		int shift = __builtin_ctzll(differing);
		u32 *sorted = spare;

		sort_by_digit(items, count, size, shift, order, sorted);
		spare = order;
		order = sorted;
		differing &= ~((u64)(RADIX - 1) << shift);
	}
	return order;
}
