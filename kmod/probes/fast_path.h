/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Between two ticks, a thread may switch thousands of times with nothing to
 * report. Only the first of those switches takes the thread's lock. It sets
 * thread->fast_until, and until the next tick the probes just store the new phase.
 *
 * The scheduler's locks keep the probes of one thread in order. Anyone else may
 * touch the phase of a record only if the probes are sure to take its lock:
 *
 *	ticks = ss_ticks_count();
 *	ss_fast_path_sync();
 *	raw_spin_lock(&thread->lock);
 *	if (!ss_thread_is_fast(thread, ticks))
 *		...
 */
#ifndef _SS_FAST_PATH_H
#define _SS_FAST_PATH_H

#include "probes/sampler.h"

/* With interrupts off. Returns the count of ticks to pass to ss_thread_is_fast(). */
static __always_inline u64 ss_fast_path_begin(struct ss_sampler *sampler,
					      struct ss_cpu *cpu)
{
	/*
	 * Pairs with ss_fast_path_sync() and ss_clock_interrupt(): either they see
	 * this CPU's stores so far, or it sees their tick.
	 */
	smp_store_mb(cpu->in_fast_path, true);
	return READ_ONCE(sampler->accounts.ticks.count);
}

static __always_inline void ss_fast_path_end(struct ss_cpu *cpu)
{
	/* Pairs with ss_fast_path_sync(), for the stores to the records. */
	smp_store_release(&cpu->in_fast_path, false);
}

/* Waits out the fast paths that may have missed a tick that the caller has seen. */
static inline void ss_fast_path_sync(struct ss_sampler *sampler)
{
	int cpu;

	/* Pairs with ss_fast_path_begin(). */
	smp_mb();
	for_each_possible_cpu(cpu) {
		/* Pairs with ss_fast_path_end(). */
		smp_cond_load_acquire(&per_cpu_ptr(sampler->cpus, cpu)->in_fast_path,
				      !VAL);
	}
}

#endif
