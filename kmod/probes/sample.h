/* SPDX-License-Identifier: GPL-2.0 */
/* The moments at which a CPU captures the task that it runs, or is about to. */
#ifndef _SS_SAMPLE_H
#define _SS_SAMPLE_H

#include "probes/sampler.h"

void ss_sample_init_cpu(struct ss_cpu *cpu, struct ss_sampler *sampler);

/* All of these run with interrupts off. */

/* Captures the thread that a tick has interrupted on this CPU. */
void ss_sample_tick(struct ss_cpu *cpu);

/* Captures current, which is ending a wait of @woken. */
void ss_sample_waker(struct ss_sampler *sampler, struct ss_thread *woken);

/*
 * These two need the lock of @thread, which is current or being switched to. Its
 * runs are up to date, and have a sample.
 */
void ss_sample_current(struct ss_sampler *sampler, struct ss_thread *thread,
		       bool interrupted);
void ss_sample_resuming(struct ss_cpu *cpu, struct ss_thread *thread);

#endif
