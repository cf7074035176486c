/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_SWEEP_H
#define _SS_SWEEP_H

#include <linux/kthread.h>

struct ss_session;

/*
 * Reports the threads that stay off the CPU, which nothing else would. A pass
 * takes the threads that changed since the one before, and may need several
 * drains to fit through the ring. The session's mutex guards all of this.
 */
struct ss_sweep {
	struct kthread_work work;
	struct mm_struct *mm; /* The one that the worker has borrowed. */
	bool unfinished;
	bool final; /* The pass began after the clock had stopped. */
	u64 horizon; /* The ticks before the pass began. */
};

void ss_sweep_init(struct ss_sweep *sweep);

/* Begins or continues a pass on the session's worker, and waits for that. */
void ss_sweep_run(struct ss_session *session);

#endif
