// SPDX-License-Identifier: GPL-2.0
/* Compares each longest wait with its group's usual one. */
#include "analysis/stall.h"

/* A stall is this many times the usual wait of a group that waits often. */
#define STALL_RATIO 20
#define STALL_MIN_WAITS 10
#define STALL_MIN_NS (50 * NSEC_PER_MSEC)

/* For each group, the wait that it makes most often. */
static GHashTable *usual_waits(const GPtrArray *ranked)
{
	GHashTable *usual = g_hash_table_new(NULL, NULL);

	for (u32 i = 0; i < ranked->len; i++) {
		struct wait *wait = ranked->pdata[i];
		const struct wait *best = g_hash_table_lookup(usual, wait->group);

		if (!best || wait->lengths->len > best->lengths->len)
			g_hash_table_insert(usual, (void *)wait->group, wait);
	}
	return usual;
}

static bool is_stall(const struct wait *wait, const struct wait *usual)
{
	if (wait->deadlock || wait->longest.flags & RUN_OLD)
		return false;
	/* Between two jobs, a thread may wait for any length of time. */
	if (judgement_is_calm(wait->judgement))
		return false;
	return usual->lengths->len >= STALL_MIN_WAITS &&
	       wait->longest_ns >= STALL_MIN_NS &&
	       wait->longest_ns / STALL_RATIO >= usual->typical_ns;
}

/* The verdict names @wait, and its longest is only one of many that are as long. */
static bool is_named_already(GPtrArray *told, const struct wait *wait)
{
	return g_ptr_array_find(told, wait, NULL) &&
	       wait->lengths->len >= STALL_MIN_WAITS &&
	       wait->longest_ns / STALL_RATIO < wait->typical_ns;
}

struct stall stall_find(const struct waits *waits, GPtrArray *told)
{
	g_autoptr(GHashTable) usual = usual_waits(waits->ranked);
	struct stall worst = {};

	for (u32 i = 0; i < waits->ranked->len; i++) {
		const struct wait *wait = waits->ranked->pdata[i];
		const struct wait *norm = g_hash_table_lookup(usual, wait->group);

		if (!is_stall(wait, norm) || is_named_already(told, wait))
			continue;
		if (!worst.wait || wait->longest_ns > worst.wait->longest_ns)
			worst = (struct stall){ wait, norm->typical_ns };
	}
	return worst;
}
