/* SPDX-License-Identifier: GPL-2.0 */
/* Ranks the ends of chains. */
#ifndef SAMPCTL_ANALYSIS_ROOTS_H
#define SAMPCTL_ANALYSIS_ROOTS_H

#include "analysis/waits.h"

/* The links at which chains end, those of the worst root first. */
struct root {
	const struct link *link;
	u32 culprit; /* The same for chains that end at the same threads. */
	u64 samples; /* Of all those chains. */
};

GArray *roots_of(const struct chains *chains);

#endif
