/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the commonest pair of numbers, such as the two stacks of a wait. */
#ifndef SAMPCTL_UTIL_MOST_COMMON_H
#define SAMPCTL_UTIL_MOST_COMMON_H

#include "util/intern.h"

/* It starts as zeros and must not move, since its address keys its counts. */
struct most_common {
	u32 first; /* The pair that leads. */
	u32 second;
	u64 count; /* Of that pair. */
	u32 nr_pairs;
};

/* A table of counts, which any number of struct most_common can share. */
struct intern *pair_counts_create(void);

void most_common_add(struct intern *counts, struct most_common *most, u32 first,
		     u32 second, u64 count);

#endif
