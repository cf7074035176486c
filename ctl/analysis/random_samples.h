/* SPDX-License-Identifier: GPL-2.0 */
/* Draws samples at random, each as likely as any other. */
#ifndef SAMPCTL_ANALYSIS_RANDOM_SAMPLES_H
#define SAMPCTL_ANALYSIS_RANDOM_SAMPLES_H

#include "profile/tally.h"

struct drawn_sample {
	u64 tick;
	u32 thread;
};

/* Those that can be drawn: all but the lost ones. */
u64 count_samples(const struct selection *sel);

/* @count different ones in order of time. @total is from count_samples(). */
GArray *draw_samples(const struct selection *sel, u64 count, u64 total, u32 seed);

#endif
