// SPDX-License-Identifier: GPL-2.0
/* The radix sort gives the order that GLib's stable sort does. */
#include "util/radix_sort.h"

#include "lib/harness.h"
#include "util/ranges.h"

#define ROUNDS 200

struct item {
	u64 key;
	u32 index;
};

static int compare_keys(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return (a->key > b->key) - (a->key < b->key);
}

static u64 random_bits(GRand *rand)
{
	return (u64)g_rand_int(rand) << 32 | g_rand_int(rand);
}

TEST(any_bits_may_differ)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (u32 round = 0; round < ROUNDS; round++) {
		g_autoptr(GArray)
			items = g_array_new(FALSE, FALSE, sizeof(struct item));
		u64 base = random_bits(rand), varying = UINT64_MAX;
		g_autofree u32 *order = NULL;

		/* The fewer bits vary, the more keys are equal. */
		for (u32 i = 0; i < round % 7; i++)
			varying &= random_bits(rand);
		for (u32 i = 0; i < round * 3; i++) {
			struct item item = { base ^ (random_bits(rand) & varying),
					     i };

			g_array_append_val(items, item);
		}
		order = radix_order(items->data, items->len, sizeof(struct item));
		g_array_sort(items, compare_keys);
		for (u32 i = 0; i < items->len; i++)
			ASSERT_EQ(g_array_index(items, struct item, i).index,
				  order[i]);
	}
}

TEST(few_ranges_or_many_are_sorted_and_ties_keep_their_order)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(2);

	for (u32 count = 0; count < 3000; count += 1 + count / 4) {
		g_autoptr(GArray) ranges = ranges_create();

		g_array_set_size(ranges, count);
		for (u32 i = 0; i < count; i++)
			*range_at(ranges, i) = (struct range){
				.start = g_rand_int_range(rand, 0, 5000),
				.offset = i
			};
		ranges_sort(ranges);
		ASSERT_EQ(count, ranges->len);
		for (u32 i = 1; i < count; i++) {
			const struct range *a = range_at(ranges, i - 1),
					   *b = range_at(ranges, i);

			ASSERT_LT(a->start * count + a->offset,
				  b->start * count + b->offset);
		}
	}
}

TEST_HARNESS_MAIN
