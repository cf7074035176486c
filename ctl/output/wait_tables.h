/* SPDX-License-Identifier: GPL-2.0 */
/* The CSV and JSON of the waits and chains views, which the summary has too. */
#ifndef SAMPCTL_OUTPUT_WAIT_TABLES_H
#define SAMPCTL_OUTPUT_WAIT_TABLES_H

#include "analysis/waits.h"
#include "output/table.h"

void waits_table(struct table *table, const struct waits *waits, u64 limit);
void chains_table(struct table *table, const struct waits *waits, u64 limit);

/* From the waiters to the root: "mutex a", "held by b/12", "in read pipe"... */
GPtrArray *chain_steps(const struct profile *profile, const struct link *link);

/* Warns the reader of a text if the chains come from a subset of the samples. */
void print_if_estimated(struct screen *screen, const struct waits *waits);

#endif
