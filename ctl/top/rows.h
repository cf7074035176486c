/* SPDX-License-Identifier: GPL-2.0 */
/* The list of threads in the live view. */
#ifndef SAMPCTL_TOP_ROWS_H
#define SAMPCTL_TOP_ROWS_H

#include "profile/tally.h"

/* A thread that has a sample in the selection. */
struct row {
	u32 thread;
	u32 tid;
	const char *name;
	struct run latest;
	struct tally tally;
	u64 active; /* Samples that do not wait for work. */
	u64 age_ns; /* Of @latest, if that is a wait. */
	bool exited;
	bool deadlocked;
};

enum row_order {
	ORDER_ACTIVITY,
	ORDER_RUNNING,
	ORDER_AGE,
	ORDER_NAME,
	ORDER_TID,
	NR_ROW_ORDERS,
};

extern const char *const row_order_names[NR_ROW_ORDERS];

/* An array of struct row, good as long as @sel. */
GArray *rows_create(const struct selection *sel, const GPtrArray *deadlocks);

/* Keeps those with @text in their name, id or wait. */
void rows_narrow(GArray *rows, const struct profile *profile, const char *text);

void rows_sort(GArray *rows, enum row_order order);

#endif
