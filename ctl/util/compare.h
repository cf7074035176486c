/* SPDX-License-Identifier: GPL-2.0 */
/* Compares plain numbers, for sorting. */
#ifndef SAMPCTL_UTIL_COMPARE_H
#define SAMPCTL_UTIL_COMPARE_H

#include "util/types.h"

/* For an array of u64: the smallest first. */
static inline int compare_u64(const void *a, const void *b)
{
	u64 x = *(const u64 *)a, y = *(const u64 *)b;

	return (x > y) - (x < y);
}

#endif
