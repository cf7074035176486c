/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers as short words. */
#ifndef SAMPCTL_OUTPUT_WORD_H
#define SAMPCTL_OUTPUT_WORD_H

#include "profile/tally.h"

/* A short text by value, so that a call can be an argument of printf. */
struct word {
	char text[48];
};

struct word word_number(u64 number); /* 3,012 */
struct word word_percent(double share); /* 84%, but <1% and >99%. */
struct word word_estimate(struct estimate estimate); /* 84% ±1 */
struct word word_duration(u64 ns); /* 201 ms */
struct word word_moment(s64 ns); /* 3.217 s */

static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

#endif
