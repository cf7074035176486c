/* SPDX-License-Identifier: GPL-2.0 */
/* Sorts by a number in linear time, for tables on which qsort() takes too long. */
#ifndef SAMPCTL_UTIL_RADIX_SORT_H
#define SAMPCTL_UTIL_RADIX_SORT_H

#include "util/types.h"

/*
 * Each of @count items, @size bytes apart, begins with its key, a u64. Returns their
 * indexes in the order of the keys, to be freed. Equal keys keep their order.
 */
u32 *radix_order(const void *items, u32 count, size_t size);

#endif
