/* SPDX-License-Identifier: GPL-2.0 */
/* The record of one sampled thread, and the phases that it goes through. */
#ifndef _SS_THREAD_H
#define _SS_THREAD_H

#include <linux/list_nulls.h>
#include <linux/spinlock.h>

#include "account/ticks.h"
#include "copy/event.h"

struct ss_lock;

/*
 * From          To         When                               By
 * ------------  ---------  ---------------------------------  ----------------
 * UNUSED        UNKNOWN    the record is given to a task      attach, fork
 * UNKNOWN       QUEUED     the task is a new thread           task_newtask
 * UNKNOWN       ON_CPU,    no switch has shown the phase, so  attach
 *               QUEUED or  the task's own state is read
 *               BLOCKED
 * UNKNOWN,      ON_CPU     the thread is switched in          sched_switch
 * off the CPU
 * UNKNOWN,      BLOCKED    it is switched out, to sleep       sched_switch
 * ON_CPU        DISPLACED  it is preempted by the sampler     sched_switch
 *               QUEUED     it is preempted otherwise          sched_switch
 * BLOCKED       QUEUED     it is woken                        sched_wakeup
 * DISPLACED     QUEUED     the CPU goes to a third task       sched_switch
 * QUEUED        DISPLACED  the task that preempted it blocks  sched_switch
 *                          and the sampler gets the CPU
 * UNKNOWN,      DEAD       it has exited                      sched_switch,
 * ON_CPU        UNUSED     the same, with nothing to report   or attach
 * DEAD          UNUSED     its last event is in the buffer    the same; sweep
 *
 * "Off the CPU" is QUEUED, DISPLACED or BLOCKED. "The sampler" is the session's
 * worker and the process that owns the session.
 *
 * A live task may leave the targets. Probes look records up without a lock, so its
 * record stays and goes on through the phases, but counts no tick from @end_tick on.
 */
enum ss_phase {
	SS_UNUSED, /* The record is free. */
	SS_UNKNOWN, /* Just attached to, and not yet seen in the scheduler. */
	SS_ON_CPU,
	SS_QUEUED, /* Runnable, and waiting for a CPU. */
	SS_DISPLACED, /* Queued only because the sampler took its CPU. */
	SS_BLOCKED, /* Asleep, stopped or frozen. */
	SS_DEAD, /* Kept until its last event fits in the buffer. */
};

enum ss_loss {
	SS_LOSS_SHED = BIT(0),
	SS_LOSS_OTHER = BIT(1), /* A late timer, or a full buffer. */
};

/*
 * What a session knows of one thread. @lock guards all but the links, which
 * belong to the table. It is taken with interrupts off, inside the scheduler's
 * locks, so nothing may be woken under it.
 *
 * The thread's last switch takes @lock, so holding it keeps @task alive without a
 * reference. So does every other switch and wake-up, unless ss_thread_is_fast():
 * holding it then also keeps the stack of a thread that is off the CPU still.
 *
 * Between two ticks, a thread may switch thousands of times with nothing to report.
 * The first of those switches copies the CPU's epoch to @epoch. While the two are
 * equal, the probes on that CPU just store the new phase: that is the fast path.
 */
struct ss_thread {
	/* A fast path touches only the first cache line. */
	struct hlist_nulls_node node;
	struct task_struct *task; /* NULL after the task's last switch. */
	u64 epoch;
	enum ss_phase phase;

	/* About the time off the CPU since the thread last ran. */
	u32 flags; /* STACKSAMPLER_F_* for its events. */
	u64 since; /* When the thread blocked. */
	unsigned int task_state; /* The state that it blocked in. */

	raw_spinlock_t lock;
	struct ss_reading seen; /* The count of its CPU when a probe last locked it. */
	u64 cursor; /* The ticks from here on belong to @phase. */
	u64 end_tick; /* U64_MAX unless it has left the session. */
	u64 stamp; /* Orders its events. */
	struct list_head changed; /* A free record may stay on a list. */

	/* clang-format off */
	struct_group(zeroed, /* What is zero in a new record. */
		bool attached; /* Attaching has no more to do with the record. */
		bool sampled; /* The present stack has spanned a tick. */
		bool ongoing; /* The present phase has spanned a tick. */
		bool captured; /* An event has the present stack. */
		bool open; /* The latest event had STACKSAMPLER_F_OPEN. */
		bool has_event; /* The thread has had an event. */
		bool ended; /* It has left, and no event is to come. */
		bool name_reported; /* An event has the present name. */
		bool spinning; /* On a spinlock at the address of @awaited_lock. */
		u8 loss; /* Why ticks in @runs were lost: enum ss_loss. */
		u8 nr_runs;
		u8 awaited_kind;
		void *awaited_lock; /* The kernel lock that the thread waits for. */
		struct ss_lock *awaited_slot;
		u64 woken; /* When a sampled wait ended. */
		u64 cgroup; /* Its id, as of the latest event. */
	);
	/* clang-format on */

	/* The ticks from @reported to @cursor, which no event has yet. */
	struct ss_run runs[STACKSAMPLER_MAX_RUNS];
	u64 reported;

	/* Its entry in the queue of @awaited_lock, if a search found that. */
	const struct list_head *awaited_entry;
	bool outside; /* Followed, but not of the targets. */
	u64 id;
	u64 birth_tick;
	u64 name_tick;
	struct ss_ident ident;
	struct ss_thread *next_free;
} ____cacheline_aligned;

static inline bool ss_thread_has_left(const struct ss_thread *thread)
{
	return READ_ONCE(thread->end_tick) != U64_MAX;
}

/* @thread may be NULL. Without its lock, the answer may be just out of date. */
static inline bool ss_thread_is_target(const struct ss_thread *thread)
{
	return thread && !READ_ONCE(thread->outside) &&
	       !ss_thread_has_left(thread);
}

static inline bool ss_thread_off_cpu(const struct ss_thread *thread)
{
	return thread->phase == SS_QUEUED || thread->phase == SS_DISPLACED ||
	       thread->phase == SS_BLOCKED;
}

/*
 * Whether probes may be skipping the lock. An epoch ends in an interrupt of its
 * CPU, so if this is false no fast path is still under way, and under the lock
 * none can begin.
 */
static __always_inline bool ss_thread_is_fast(const struct ss_thread *thread)
{
	lockdep_assert_held(&thread->lock);
	/* Pairs with ss_timer_set_count(). */
	return thread->epoch == smp_load_acquire(&thread->seen.ticks->epoch);
}

#endif
