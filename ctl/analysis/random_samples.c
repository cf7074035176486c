// SPDX-License-Identifier: GPL-2.0
/* Draws the numbers of the samples, then finds them in one pass over the runs. */
#include "analysis/random_samples.h"

#include "util/compare.h"

u64 count_samples(const struct selection *sel)
{
	u64 total = 0;

	for_each_run(sel, cursor) {
		if (cursor.run.state != STATE_LOST)
			total += cursor.run.count;
	}
	return total;
}

/* Robert Floyd's way to draw @count different numbers below @total. Sorted. */
static GArray *draw_numbers(u64 count, u64 total, u32 seed)
{
	GArray *numbers = g_array_sized_new(FALSE, TRUE, sizeof(u64), count);
	g_autoptr(GHashTable)
		drawn = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);

	g_array_set_size(numbers, count);
	for (u64 i = 0; i < count; i++) {
		u64 *number = &g_array_index(numbers, u64, i);
		u64 most = total - count + i;

		*number = (u64)g_rand_int(random) << 32;
		*number = (*number | g_rand_int(random)) % (most + 1);
		if (g_hash_table_contains(drawn, number))
			*number = most;
		g_hash_table_add(drawn, number);
	}
	g_array_sort(numbers, compare_u64);
	return numbers;
}

static int compare_samples(const void *a, const void *b)
{
	return compare_u64(&((const struct drawn_sample *)a)->tick,
			   &((const struct drawn_sample *)b)->tick);
}

GArray *draw_samples(const struct selection *sel, u64 count, u64 total, u32 seed)
{
	GArray *samples = g_array_new(FALSE, FALSE, sizeof(struct drawn_sample));
	g_autoptr(GArray) numbers = draw_numbers(count, total, seed);
	const u64 *number = (const u64 *)numbers->data;
	u64 passed = 0;

	for_each_run(sel, cursor) {
		const struct run *run = &cursor.run;

		if (run->state == STATE_LOST)
			continue;
		while (samples->len < count &&
		       number[samples->len] - passed < run->count) {
			struct drawn_sample sample = {
				run->tick + number[samples->len] - passed,
				run->thread,
			};

			g_array_append_val(samples, sample);
		}
		passed += run->count;
	}
	g_array_sort(samples, compare_samples);
	return samples;
}
