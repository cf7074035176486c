/* SPDX-License-Identifier: GPL-2.0 */
/* The groups of columns, and the ways to show a cell, that many views have. */
#ifndef SAMPCTL_OUTPUT_COMMON_COLUMNS_H
#define SAMPCTL_OUTPUT_COMMON_COLUMNS_H

#include "output/table.h"

/* Some of the samples, measured against a whole. */
struct portion {
	struct tally tally;
	u64 whole;
	double seconds;
	struct estimate estimate;
	bool once; /* It is a single sample. */
};

struct portion portion_of(const struct profile *profile,
			  const struct tally *part, const struct tally *whole);

/* Of a struct estimate: share, low and high. */
extern const struct column estimate_columns[];
/* Of a struct portion: samples, seconds, the estimate and once. */
extern const struct column portion_columns[];
/* Of a struct portion: the samples in each state. */
extern const struct column state_columns[];

void show_id(GString *line, const struct table_cell *cell); /* 3012 */
void show_count(GString *line, const struct table_cell *cell); /* 3,012 */
void show_percent(GString *line, const struct table_cell *cell); /* 31.2% */
void show_string(GString *line, const struct table_cell *cell);

/* Running, runnable and blocked samples, as three shares of @whole. */
#define STATE_HEADING " run queue block"
struct word word_states(const struct tally *part, u64 whole);

/* "31.2% ±1.4", always of the same width. */
struct word word_portion(const struct portion *portion);

static inline double ns_seconds(s64 ns)
{
	return (double)ns / NSEC_PER_SEC;
}

#endif
