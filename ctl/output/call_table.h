/* SPDX-License-Identifier: GPL-2.0 */
/* The table of the callers and callees views. */
#ifndef SAMPCTL_OUTPUT_CALL_TABLE_H
#define SAMPCTL_OUTPUT_CALL_TABLE_H

#include "analysis/calls.h"
#include "output/table.h"

/*
 * Writes at most @limit rows: those of the function @match, or any if NULL.
 * Returns how many there are without the limit.
 */
u64 calls_table(struct table *table, const struct calls *calls,
		const char *match, u64 limit);

#endif
