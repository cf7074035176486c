/* SPDX-License-Identifier: GPL-2.0 */
/* One line that rewrites itself, on a standard error that is a terminal. */
#ifndef SAMPCTL_OUTPUT_PROGRESS_H
#define SAMPCTL_OUTPUT_PROGRESS_H

#include "util/types.h"

struct progress {
	u64 elapsed_ns;
	u64 ticks;
	u64 threads;
	u64 dropped;
	u64 bytes;
	u64 triggers;
	bool paused;
};

void progress_show(const struct progress *progress);
void progress_erase(void);

#endif
