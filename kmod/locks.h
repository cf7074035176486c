/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_LOCKS_H
#define _SS_LOCKS_H

#include "thread.h"

#define SS_MAX_LOCKS 64

/* A kernel lock that stays in memory because threads of the session want it. */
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

/* @lock is taken with interrupts off, by the timer too, inside a thread's. */
struct ss_locks {
	raw_spinlock_t lock;
	DECLARE_BITMAP(used, SS_MAX_LOCKS);
	struct ss_lock slots[SS_MAX_LOCKS];
};

/* Both need the thread's lock. */
void ss_locks_enter(struct ss_session *session, struct ss_thread *thread,
		    void *address, enum stacksampler_lock_kind kind);
void ss_locks_leave(struct ss_session *session, struct ss_thread *thread);

/* Reads who owns each lock, from the timer. */
void ss_locks_tick(struct ss_session *session, u64 tick);

/* Reports the holds that still go on. */
void ss_locks_flush(struct ss_session *session);

void ss_locks_contention_begin(void *session, void *address, unsigned int flags);
void ss_locks_contention_end(void *session, void *address, int result);

#endif
