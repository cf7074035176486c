// SPDX-License-Identifier: GPL-2.0
/* Notes when a sampled thread starts and stops waiting for a kernel lock. */
#include <trace/events/lock.h>

#include "probes/contention.h"
#include "probes/cost.h"

/* 0 for a lock that spins, as ours do, or that has no single owner. */
static enum stacksampler_lock_kind ss_lock_kind(unsigned int flags)
{
	switch (flags) {
	case LCB_F_MUTEX:
		return STACKSAMPLER_LOCK_MUTEX;
	case LCB_F_READ:
	case LCB_F_READ | LCB_F_RT:
		return STACKSAMPLER_LOCK_RWSEM_READ;
	case LCB_F_WRITE:
		return STACKSAMPLER_LOCK_RWSEM_WRITE;
	case LCB_F_RT:
		return STACKSAMPLER_LOCK_RT_MUTEX;
	default:
		return 0;
	}
}

void ss_contention_begin(void *data, void *address, unsigned int flags)
{
	enum stacksampler_lock_kind kind = ss_lock_kind(flags);
	struct ss_sampler *sampler = data;
	struct ss_thread *thread;
	unsigned long irqs;

	if (!kind && flags != LCB_F_SPIN)
		return;
	thread = ss_thread_table_find(&sampler->accounts.threads, current);
	if (!thread)
		return;
	/* An rt_mutex begins with its wait_lock, whose end is not that of the wait. */
	if (!kind) {
		if (READ_ONCE(thread->awaited_lock) == address)
			thread->spinning = true;
		return;
	}
	raw_spin_lock_irqsave(&thread->lock, irqs);
	ss_locks_begin_wait(&sampler->accounts.locks, thread, address, kind);
	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_CONTENTION);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}

void ss_contention_end(void *data, void *address, int result)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, current);
	unsigned long irqs;

	/* Spinlocks come here too, from any context, and ours among them. */
	if (!thread || READ_ONCE(thread->awaited_lock) != address)
		return;
	if (thread->spinning) {
		thread->spinning = false;
		return;
	}
	raw_spin_lock_irqsave(&thread->lock, irqs);
	ss_locks_end_wait(&sampler->accounts.locks, thread);
	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_CONTENTION);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}
