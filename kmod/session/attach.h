/* SPDX-License-Identifier: GPL-2.0 */
/* Starts to sample threads that exist already. */
#ifndef _SS_ATTACH_H
#define _SS_ATTACH_H

#include <linux/types.h>

#include "probes/sampler.h"

/* The processes that a session was asked to sample. */
struct ss_targets {
	struct pid *pids[STACKSAMPLER_MAX_TARGETS];
	unsigned int count;
};

/*
 * Starts to follow the threads that the targets already have. Fails with -E2BIG
 * if they are too many, and with -ESRCH if there are none.
 */
int ss_attach_targets(struct ss_sampler *sampler,
		      const struct ss_targets *targets);

/* Follows a thread outside the targets, if it exists. -E2BIG past the limit. */
int ss_attach_outside_thread(struct ss_sampler *sampler, pid_t tid);

#endif
