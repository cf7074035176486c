/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Accounts for the ticks of a thread: every tick that the thread lives through
 * goes into exactly one run, and every run into exactly one event.
 */
#ifndef _SS_ACCOUNT_H
#define _SS_ACCOUNT_H

#include "account/locks.h"
#include "account/thread_table.h"
#include "account/watch.h"

/* Each member says what guards it. */
struct ss_accounts {
	struct ss_thread_table threads;
	struct ss_output output;
	struct ss_locks locks;
	struct ss_watch watch;
	atomic64_t dropped; /* Captures that the buffer had no room for. */
	atomic64_t missed_threads; /* Threads that no record was free for. */
	bool any_frozen; /* A record may have TASK_FROZEN. Set by attach and sweep. */
};

/* All functions below need the thread's lock. */

/* Adds the ticks from the cursor to @count to the runs, as the present phase. */
void ss_account_advance(struct ss_thread *thread, u64 count);

/* The same, but as lost. */
void ss_account_lose(struct ss_thread *thread, u64 count);

static inline void ss_account_begin(struct ss_thread *thread, u64 tick)
{
	thread->birth_tick = tick;
	thread->name_tick = tick;
	thread->reported = tick;
	WRITE_ONCE(thread->cursor, tick);
}

/*
 * As ss_account_advance(), for a probe or a timer, with the count of the CPU that
 * the thread is on from now. The first call begins the thread's account.
 */
static inline void ss_account_update(struct ss_thread *thread,
				     struct ss_reading now)
{
	if (thread->phase == SS_UNKNOWN)
		ss_account_begin(thread, now.count);
	else if (thread->cursor < now.count)
		ss_account_advance(thread, now.count);
	if (thread->seen.ticks != now.ticks || thread->seen.count != now.count) {
		WRITE_ONCE(thread->epoch, 0);
		thread->seen = now;
	}
}

/* Moves a thread whose runs are up to date to another phase. */
void ss_account_set_phase(struct ss_accounts *accounts,
			  struct ss_thread *thread, enum ss_phase phase);

static inline void ss_account_queue(struct ss_accounts *accounts,
				    struct ss_thread *thread,
				    struct ss_reading now)
{
	ss_account_update(thread, now);
	ss_account_set_phase(accounts, thread, SS_QUEUED);
}

/*
 * Begins an event with the thread's runs, and with a capture if they lack one.
 * End it with ss_capture_end(). Returns NULL, and changes nothing, if the buffer
 * is full.
 */
struct ss_event *ss_account_report(struct ss_accounts *accounts,
				   struct ss_thread *thread,
				   struct pt_regs *regs);

/*
 * After the capture of a wait that goes on: reports the object that it is for, if
 * that can be found and the buffer has room.
 */
void ss_account_report_object(struct ss_accounts *accounts,
			      struct ss_thread *thread);

/*
 * Reports a sampled thread whose stack is about to change. If the buffer is
 * full, the runs are marked as lost. Returns NULL if there is no event to end.
 */
struct ss_event *ss_account_flush(struct ss_accounts *accounts,
				  struct ss_thread *thread, struct pt_regs *regs);

void ss_account_rename(struct ss_accounts *accounts, struct ss_thread *thread,
		       const char *name, u64 ticks);

/*
 * From @ticks on, a live thread of known phase is a target or is not. Returns false
 * if its former account has yet to end: try again after a sweep.
 */
bool ss_account_move(struct ss_accounts *accounts, struct ss_thread *thread,
		     bool wanted, u64 ticks);

/* Begins another account for a thread whose former one has ended. */
void ss_account_rejoin(struct ss_accounts *accounts, struct ss_thread *thread,
		       bool outside, u64 ticks);

/* Ends the record of a thread that will not run again, and may free it. */
void ss_thread_exited(struct ss_accounts *accounts, struct ss_thread *thread);

/* Writes the last event and frees the record, unless the buffer is full. */
void ss_account_report_exit(struct ss_accounts *accounts,
			    struct ss_thread *thread);

static inline bool ss_account_needs_capture(const struct ss_thread *thread)
{
	return thread->sampled && !thread->captured;
}

/* Whether an event would tell the reader anything. */
static inline bool ss_account_needs_event(const struct ss_thread *thread)
{
	return thread->nr_runs || thread->open != thread->ongoing ||
	       (thread->open && !thread->name_reported) ||
	       (thread->cursor >= thread->end_tick && !thread->ended);
}

#endif
