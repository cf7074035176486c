/* SPDX-License-Identifier: GPL-2.0 */
/* The filters of report, export and diff. */
#ifndef SAMPCTL_PROFILE_FILTER_H
#define SAMPCTL_PROFILE_FILTER_H

#include <argp.h>
#include <glib.h>

#include "util/types.h"

/*
 * Which samples, and which of their frames, a question is about. All zeros
 * selects everything. Each list holds shell patterns and is NULL when empty.
 */
struct filter {
	GPtrArray *threads; /* Names, or thread ids. */
	GPtrArray *processes; /* The same, for processes. */
	GPtrArray *cgroups; /* Paths. Each takes in the cgroups below it. */
	bool main_thread;
	u32 states; /* A bit for each enum state. */
	u64 from_ns;
	u64 to_ns; /* 0: the end. */
	GPtrArray *include; /* Functions. */
	GPtrArray *exclude;
	bool hide_idle;
	bool user_only;
	bool kernel_only;
	GPtrArray *my_code; /* Binaries. */
};

/* Parses the filter options into a zeroed struct filter. */
extern const struct argp filter_argp;

void filter_deinit(struct filter *filter);
bool filter_is_empty(const struct filter *filter);

#endif
