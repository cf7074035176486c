/* SPDX-License-Identifier: GPL-2.0 */
/* A session: one run of the module, for the one socket that owns it. */
#ifndef _SS_SESSION_H
#define _SS_SESSION_H

#include <linux/mutex.h>
#include <linux/netlink.h>

#include "probes/clock.h"
#include "session/attach.h"
#include "session/owner.h"
#include "session/sweep.h"

/*
 * Lock order:
 *
 *   ss_sessions_lock	which sessions there are, and the control of their clocks
 *   session->mutex	the owner's commands; never nested with ss_sessions_lock
 *     the scheduler's locks, or the wait_lock of a kernel lock
 *       thread->lock
 *         table->lock, bucket->lock or watch->lock
 *           ring->lock
 */
extern struct mutex ss_sessions_lock;

struct ss_config {
	struct ss_targets targets;
	u32 hz;
	u32 stack_size;
	u32 buffer_size;
	u32 buffer_limit; /* What the buffer may grow to. */
	u64 duration;
};

/* The reader's place in the buffer. Its socket runs one dump at a time. */
struct ss_drain_position {
	bool event_sent; /* The event of the oldest entry has been sent. */
	u32 stack_sent; /* This much of that entry's stacks has been sent. */
	u64 reported; /* The reader has been told of all ticks before this. */
	bool ended; /* The clock has stopped, and the reader has everything. */
};

/* What is not guarded by a lock of its own is constant once the clock starts. */
struct ss_session {
	struct ss_sampler sampler;
	struct ss_clock clock;

	struct mutex mutex;
	struct ss_sweep sweep;
	struct ss_drain_position drain;

	/* Refills the spare records, sends READY and grows the buffer, as is due. */
	struct kthread_work maintenance;
	struct work_struct destruction; /* Queued once the socket has closed. */

	u32 id;
	struct ss_owner owner;
};

/*
 * Makes a session that follows its targets, with a clock yet to be started. It may
 * take the targets out of @config. Fails with -ESRCH if they are gone.
 */
struct ss_session *ss_session_create(struct ss_config *config, u32 id,
				     const struct ss_owner *owner);
/* The clock has stopped, or never started. */
void ss_session_destroy(struct ss_session *session);

/* These two take the session's mutex: see ss_sweep_run() and ss_watch_swap(). */
void ss_session_sweep(struct ss_session *session);
void ss_session_watch(struct ss_session *session, struct ss_word *words,
		      unsigned int count);

/* Needs the session's mutex: see ss_attach_outside_thread(). */
int ss_session_follow(struct ss_session *session, pid_t tid);

#endif
