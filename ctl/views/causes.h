/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_VIEWS_CAUSES_H
#define SAMPCTL_VIEWS_CAUSES_H

#include "analysis/waits.h"
#include "output/table.h"

/* The rows of the waits and chains views, which the summary has too. */
void waits_table(struct table *table, const struct waits *waits, u64 limit);
void chains_table(struct table *table, const struct waits *waits, u64 limit);

#endif
