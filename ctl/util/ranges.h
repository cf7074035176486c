/* SPDX-License-Identifier: GPL-2.0 */
/* Sorted arrays of address ranges. */
#ifndef SAMPCTL_UTIL_RANGES_H
#define SAMPCTL_UTIL_RANGES_H

#include <glib.h>

#include "util/types.h"

/* An array of these, once sorted, says what is at an address. */
struct range {
	u64 start;
	u64 end;
	union {
		const char *name;
		void *item;
		u64 offset;
	};
};

static inline struct range *range_at(const GArray *ranges, size_t index)
{
	return &g_array_index(ranges, struct range, index);
}

GArray *ranges_create(void);

/* Ranges that start together keep their order. */
void ranges_sort(GArray *ranges);

/* The last range that starts at or before @addr, or NULL. */
const struct range *ranges_floor(const GArray *ranges, u64 addr);

/* The same range, but only if it contains @addr. */
const struct range *ranges_find(const GArray *ranges, u64 addr);

#endif
