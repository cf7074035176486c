/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of each thread, by state and by quality of stack. */
#ifndef SAMPCTL_ANALYSIS_THREAD_TOTALS_H
#define SAMPCTL_ANALYSIS_THREAD_TOTALS_H

#include "profile/tally.h"

struct thread_total {
	u32 tgid;
	u32 tid;
	const char *name; /* The last that it had. */
	u64 first_tick; /* Of its life within the selection. */
	u64 end_tick;
	bool idle;
	struct tally tally;
	u64 qualities[NR_STACK_QUALITIES];
};

/* Of each thread that has a sample: by tgid and tid, but idle ones last. */
GArray *thread_totals(const struct selection *sel);

#endif
