/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Accounts for the ticks of a thread: every tick that the thread lives through
 * goes into exactly one run, and every run into exactly one event.
 */
#ifndef _SS_ACCOUNT_H
#define _SS_ACCOUNT_H

#include "account/locks.h"
#include "account/thread_table.h"
#include "account/ticks.h"
#include "account/watch.h"

/* Each member says what guards it. */
struct ss_accounts {
	struct ss_thread_table threads;
	struct ss_output output;
	struct ss_locks locks;
	struct ss_watch watch;
	atomic64_t dropped; /* Captures that the ring had no room for. */
	atomic64_t missed_threads; /* Threads that no record was free for. */
	bool any_frozen; /* A record may have TASK_FROZEN. Set by attach and sweep. */
	/* Last, so that its count is next to the hot fields of struct ss_sampler. */
	struct ss_ticks ticks;
};

/* Whether there are ticks after the thread's cursor. */
static __always_inline bool ss_tick_passed(const struct ss_accounts *accounts,
					   const struct ss_thread *thread)
{
	return unlikely(READ_ONCE(thread->cursor) !=
			READ_ONCE(accounts->ticks.count));
}

/* Whether any tick has seen the thread with its present stack. */
static __always_inline bool ss_spans_tick(const struct ss_accounts *accounts,
					  const struct ss_thread *thread)
{
	return ss_tick_passed(accounts, thread) ||
	       unlikely(READ_ONCE(thread->sampled));
}

/* All functions below need the thread's lock. */

static inline void ss_account_start(struct ss_thread *thread, u64 birth_tick)
{
	thread->birth_tick = birth_tick;
	thread->name_tick = birth_tick;
	thread->reported = birth_tick;
	WRITE_ONCE(thread->cursor, birth_tick);
}

/* Adds the ticks since the cursor to the runs, as the thread's present phase. */
void ss_account_update(struct ss_accounts *accounts, struct ss_thread *thread);

/* Updates the runs, and then moves a thread to another phase. */
void ss_account_set_phase(struct ss_accounts *accounts,
			  struct ss_thread *thread, enum ss_phase phase);

/*
 * Begins an event with the thread's runs, and with a capture if they lack one.
 * End it with ss_capture_end(). Returns NULL, and changes nothing, if the ring
 * is full.
 */
struct ss_event *ss_account_report(struct ss_accounts *accounts,
				   struct ss_thread *thread,
				   struct pt_regs *regs);

/*
 * After the capture of a wait that goes on: reports the object that it is for, if
 * that can be found and the ring has room.
 */
void ss_account_report_object(struct ss_accounts *accounts,
			      struct ss_thread *thread);

/*
 * Updates and reports a thread whose stack is about to change. If the ring is
 * full, the runs are marked as lost. Returns NULL if there is no event to end.
 */
struct ss_event *ss_account_flush(struct ss_accounts *accounts,
				  struct ss_thread *thread, struct pt_regs *regs);

void ss_account_rename(struct ss_accounts *accounts, struct ss_thread *thread,
		       const char *name);

/* Ends the record of a thread that will not run again, and may free it. */
void ss_thread_exited(struct ss_accounts *accounts, struct ss_thread *thread);

/* Writes the last event and frees the record, unless the ring is full. */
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
	       (thread->open && !thread->name_reported);
}

#endif
