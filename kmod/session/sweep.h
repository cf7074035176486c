/* SPDX-License-Identifier: GPL-2.0 */
/* The sweep reports the threads that stay off the CPU, which no probe sees. */
#ifndef _SS_SWEEP_H
#define _SS_SWEEP_H

#include <linux/kthread.h>

#include "probes/clock.h"

/*
 * A pass takes the threads that changed since the previous pass, and may need
 * several drains to fit through the buffer. The session's mutex guards all of this.
 */
struct ss_sweep {
	struct kthread_work work;
	struct ss_sampler *sampler;
	struct ss_clock *clock;
	struct mm_struct *mm; /* The address space that the worker is using. */
	bool unfinished;
	bool final; /* The pass began after the clock had stopped. */
	u64 start_ticks; /* The ticks that every CPU had passed by then. */
};

void ss_sweep_init(struct ss_sweep *sweep, struct ss_sampler *sampler,
		   struct ss_clock *clock);

/* Begins or continues a pass on the session's worker, and waits for that. */
void ss_sweep_run(struct ss_sweep *sweep);

#endif
