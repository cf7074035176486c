/* SPDX-License-Identifier: GPL-2.0 */
/* Finds where a busy group of threads runs, leaving out the softirqs that interrupt it. */
#ifndef SAMPCTL_ANALYSIS_HOT_SPOT_H
#define SAMPCTL_ANALYSIS_HOT_SPOT_H

#include "analysis/groups.h"

/* From this @kernel_share on, the verdict is about the kernel's work. */
#define MOSTLY_IN_KERNEL 0.5

struct hot_spot {
	/* The function that it most often ran, or was about to. */
	const struct frame *frame;
	bool under; /* The time is in nameless functions that this one calls. */
	double share;

	/* The rest is of its running samples alone. */
	double kernel_share;
	const struct wait_kind *kind; /* What most of the kernel's time is, or NULL. */
	u64 kind_samples;
	const struct frame *kernel_frame; /* For a lock, the one that takes it. */
	u32 syscall;

	struct run latest; /* A whole one, by which to look up facts. */
};

struct hot_spot hot_spot_of(struct groups *groups, const struct group *group);

#endif
