/* SPDX-License-Identifier: GPL-2.0 */
/* Starts to sample threads that exist already. */
#ifndef _SS_ATTACH_H
#define _SS_ATTACH_H

#include <linux/types.h>

#include "probes/sampler.h"

/*
 * Starts to follow the threads that are targets now, and ends those that are no
 * longer. Returns how many wait for a CPU or have just had one. Fails with -E2BIG
 * if the targets are too many.
 */
int ss_attach_targets(struct ss_sampler *sampler);

/* Follows a thread outside the targets, if it exists. -E2BIG past the limit. */
int ss_attach_outside_thread(struct ss_sampler *sampler, pid_t tid);

#endif
