/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel locks that sampled threads wait for, and who holds them. */
#ifndef _SS_LOCKS_H
#define _SS_LOCKS_H

#include "account/thread_table.h"
#include "copy/output.h"

#define SS_LOCK_HASH_BITS 6
#define SS_LOCKS_PER_BUCKET 8

/* A kernel lock. It stays in memory while sampled threads wait for it. */
struct ss_lock {
	void *address;
	u8 kind;
	u32 waiters;

	/* The hold that is not yet reported. @owner is only ever compared. */
	const struct task_struct *owner;
	struct ss_ident ident;
	bool outside;
	u64 tick;
	u64 count;
};

/* @lock is taken with interrupts off, by the timer too, inside a thread's lock. */
struct ss_lock_bucket {
	raw_spinlock_t lock;
	unsigned long used; /* A bit for each slot. */
	u64 stamp; /* Orders the events. */
	struct ss_lock slots[SS_LOCKS_PER_BUCKET];
} ____cacheline_aligned;

/* Hashed by address, so that the waiters of different locks share no lock here. */
struct ss_locks {
	struct ss_lock_bucket buckets[1 << SS_LOCK_HASH_BITS];
	struct ss_thread_table *threads;
	struct ss_output *output;
};

void ss_locks_init(struct ss_locks *locks, struct ss_thread_table *threads,
		   struct ss_output *output);

/* Both need the thread's lock. */
void ss_locks_begin_wait(struct ss_locks *locks, struct ss_thread *thread,
			 void *address, enum stacksampler_lock_kind kind);
void ss_locks_end_wait(struct ss_locks *locks, struct ss_thread *thread);

/* Reads who owns each lock, from the timer. */
void ss_locks_tick(struct ss_locks *locks, u64 tick);

/* Reports the holds that still go on. */
void ss_locks_flush(struct ss_locks *locks);

#endif
