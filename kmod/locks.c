// SPDX-License-Identifier: GPL-2.0
/* Who holds the kernel locks that the session's threads are waiting for. */
#include <linux/pid_namespace.h>
#include <linux/rtmutex.h>
#include <linux/rwbase_rt.h>
#include <trace/events/lock.h>

#include "locks.h"
#include "peek.h"
#include "session.h"

/* Owner words keep flags in their low bits; see kernel/locking/. */
#define SS_OWNER_FLAGS 7UL
#define SS_RWSEM_READER_OWNED 1UL

/* The task that holds @lock alone, with flags; or 0. */
static unsigned long ss_lock_owner_word(const struct ss_lock *lock)
{
	const struct rt_mutex_base *rt_mutex = lock->address;
#ifdef CONFIG_PREEMPT_RT
	if (lock->kind == STACKSAMPLER_LOCK_RWSEM_READ)
		rt_mutex = &((struct rwbase_rt *)lock->address)->rtmutex;
#else
	const struct rw_semaphore *rwsem = lock->address;
	const struct mutex *mutex = lock->address;
	unsigned long word;

	switch (lock->kind) {
	case STACKSAMPLER_LOCK_MUTEX:
		return atomic_long_read(&mutex->owner);
	case STACKSAMPLER_LOCK_RWSEM_READ:
	case STACKSAMPLER_LOCK_RWSEM_WRITE:
		/* A reader that is named here may have left long ago. */
		word = atomic_long_read(&rwsem->owner);
		return word & SS_RWSEM_READER_OWNED ? 0 : word;
	}
#endif
	return (unsigned long)READ_ONCE(rt_mutex->owner);
}

/* An rwsem can outlive the task that took it, so the pointer needs a witness. */
static bool ss_task_exists(const struct task_struct *task)
{
	pid_t pid;

	return ss_peek(&pid, &task->pid) &&
	       pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID) == task;
}

static void ss_lock_report(struct ss_session *session, struct ss_lock *lock)
{
	struct ss_event *event;

	lockdep_assert_held(&session->locks.lock);
	if (!lock->count)
		return;
	event = ss_event_begin(session, STACKSAMPLER_CMD_HOLD, 0);
	if (event) {
		event->lock = (unsigned long)lock->address;
		event->lock_kind = lock->kind;
		event->ident = lock->ident;
		event->flags = lock->outside ? STACKSAMPLER_F_OUTSIDE : 0;
		event->tick = lock->tick;
		event->count = lock->count;
		ss_event_end(session, event, 0);
	}
	lock->count = 0;
}

static void ss_lock_sample(struct ss_session *session, struct ss_lock *lock,
			   u64 tick)
{
	struct task_struct *owner =
		(void *)(ss_lock_owner_word(lock) & ~SS_OWNER_FLAGS);
	struct ss_thread *thread;

	if (lock->count && owner == lock->owner &&
	    tick == lock->tick + lock->count) {
		lock->count++;
		return;
	}

	ss_lock_report(session, lock);
	if (!owner || !ss_task_exists(owner))
		return;
	thread = ss_thread_find(&session->threads, owner);
	/* It was handed the lock, and has yet to run and see that. */
	if (thread && READ_ONCE(thread->wanted) == lock->address &&
	    READ_ONCE(thread->phase) == SS_BLOCKED)
		return;
	lock->owner = owner;
	lock->outside = !thread || READ_ONCE(thread->outside);
	ss_ident_read(&lock->ident, session, owner);
	lock->tick = tick;
	lock->count = 1;
}

void ss_locks_tick(struct ss_session *session, u64 tick)
{
	struct ss_locks *locks = &session->locks;
	unsigned int i;

	if (bitmap_empty(locks->used, SS_MAX_LOCKS))
		return;
	rcu_read_lock();
	raw_spin_lock(&locks->lock);
	for_each_set_bit(i, locks->used, SS_MAX_LOCKS)
		ss_lock_sample(session, &locks->slots[i], tick);
	raw_spin_unlock(&locks->lock);
	rcu_read_unlock();
}

void ss_locks_flush(struct ss_session *session)
{
	struct ss_locks *locks = &session->locks;
	unsigned int i;

	raw_spin_lock_irq(&locks->lock);
	for_each_set_bit(i, locks->used, SS_MAX_LOCKS)
		ss_lock_report(session, &locks->slots[i]);
	raw_spin_unlock_irq(&locks->lock);
}

static struct ss_lock *ss_locks_slot(struct ss_locks *locks, void *address,
				     u8 kind)
{
	unsigned int i;

	for_each_set_bit(i, locks->used, SS_MAX_LOCKS) {
		if (locks->slots[i].address == address)
			return &locks->slots[i];
	}
	i = find_first_zero_bit(locks->used, SS_MAX_LOCKS);
	if (i == SS_MAX_LOCKS)
		return NULL;
	__set_bit(i, locks->used);
	locks->slots[i].address = address;
	locks->slots[i].kind = kind;
	return &locks->slots[i];
}

void ss_locks_enter(struct ss_session *session, struct ss_thread *thread,
		    void *address, enum stacksampler_lock_kind kind)
{
	struct ss_locks *locks = &session->locks;

	lockdep_assert_held(&thread->lock);
	if (thread->wanted)
		return;
	WRITE_ONCE(thread->wanted, address);
	thread->wanted_kind = kind;

	raw_spin_lock(&locks->lock);
	thread->wanted_slot = ss_locks_slot(locks, address, kind);
	if (thread->wanted_slot)
		thread->wanted_slot->waiters++;
	raw_spin_unlock(&locks->lock);
}

void ss_locks_leave(struct ss_session *session, struct ss_thread *thread)
{
	struct ss_locks *locks = &session->locks;
	struct ss_lock *lock = thread->wanted_slot;

	lockdep_assert_held(&thread->lock);
	WRITE_ONCE(thread->wanted, NULL);
	thread->wanted_kind = 0;
	thread->wanted_slot = NULL;
	if (!lock)
		return;

	raw_spin_lock(&locks->lock);
	if (!--lock->waiters) {
		ss_lock_report(session, lock);
		__clear_bit(lock - locks->slots, locks->used);
	}
	raw_spin_unlock(&locks->lock);
}

/* 0 for a lock that spins, as ours do, or that has no one owner to read. */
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

void ss_locks_contention_begin(void *data, void *address, unsigned int flags)
{
	enum stacksampler_lock_kind kind = ss_lock_kind(flags);
	struct ss_session *session = data;
	struct ss_thread *thread;
	unsigned long irqs;

	thread = kind ? ss_thread_find(&session->threads, current) : NULL;
	if (!thread)
		return;
	raw_spin_lock_irqsave(&thread->lock, irqs);
	ss_locks_enter(session, thread, address, kind);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}

void ss_locks_contention_end(void *data, void *address, int result)
{
	struct ss_session *session = data;
	struct ss_thread *thread = ss_thread_find(&session->threads, current);
	unsigned long irqs;

	/* Spinlocks come here too, from any context, and ours among them. */
	if (!thread || READ_ONCE(thread->wanted) != address)
		return;
	raw_spin_lock_irqsave(&thread->lock, irqs);
	ss_locks_leave(session, thread);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}
