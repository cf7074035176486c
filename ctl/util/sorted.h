/* SPDX-License-Identifier: GPL-2.0 */
/* Searches an array of structs that is sorted by one u64 member. */
#ifndef SAMPCTL_UTIL_SORTED_H
#define SAMPCTL_UTIL_SORTED_H

#include <glib.h>

#include "util/types.h"

static inline u32 count_keys_up_to(const GArray *array, size_t size,
				   size_t offset, u64 key)
{
	u32 low = 0, high = array->len;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (*(const u64 *)(array->data + middle * size + offset) <= key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* How many elements of @array have a @member of at most @key. */
#define count_up_to(array, type, member, key) \
	count_keys_up_to(array, sizeof(type), offsetof(type, member), key)

#endif
