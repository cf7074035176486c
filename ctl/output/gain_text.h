/* SPDX-License-Identifier: GPL-2.0 */
/* Words for what a fix could bring. */
#ifndef SAMPCTL_OUTPUT_GAIN_TEXT_H
#define SAMPCTL_OUTPUT_GAIN_TEXT_H

#include "analysis/gains.h"
#include "analysis/verdict.h"
#include "output/screen.h"

/* "1.25", "2.4" or "11": no more digits than sampling can give. */
struct word word_speedup(double speedup);

/* "supplier" or "worker-*": who has most of a place's samples, or NULL. To be freed. */
char *gain_threads_text(const struct gain *gain);

/*
 * The summary's sentence on the greatest gain for the threads that the verdict
 * is about. NULL where a speed-up means nothing, as in a deadlock. To be freed.
 */
char *top_gain_text(const struct verdict *verdict);

#endif
