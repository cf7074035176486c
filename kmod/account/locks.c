// SPDX-License-Identifier: GPL-2.0
/* Reads the owner of each awaited kernel lock at each tick, for HOLD events. */
#include "account/locks.h"
#include "compat/locking.h"
#include "copy/nofault.h"

void ss_locks_init(struct ss_locks *locks, struct ss_thread_table *threads,
		   struct ss_output *output)
{
	raw_spin_lock_init(&locks->lock);
	locks->threads = threads;
	locks->output = output;
}

/* The task that holds @lock alone, or NULL. It may have been freed. */
static struct task_struct *ss_lock_owner(const struct ss_lock *lock)
{
	unsigned long word =
		ss_peek(ss_lock_owner_word(lock->address, lock->kind));

	/* The reader named here may have released the lock long ago. */
	if (ss_lock_counts_readers(lock->kind) && word & SS_RWSEM_READER_OWNED)
		return NULL;
	return ss_owner_task(word);
}

static void ss_lock_report(struct ss_locks *locks, struct ss_lock *lock)
{
	struct ss_event *event;

	lockdep_assert_held(&locks->lock);
	if (!lock->count)
		return;
	event = ss_event_begin(locks->output, STACKSAMPLER_CMD_HOLD, 0);
	if (event) {
		event->lock = (unsigned long)lock->address;
		event->lock_kind = lock->kind;
		event->ident = lock->ident;
		event->flags = lock->outside ? STACKSAMPLER_F_OUTSIDE : 0;
		event->tick = lock->tick;
		event->count = lock->count;
		ss_event_end(locks->output, event, 0);
	}
	lock->count = 0;
}

static void ss_lock_sample(struct ss_locks *locks, struct ss_lock *lock, u64 tick)
{
	struct task_struct *owner = ss_lock_owner(lock);
	struct ss_thread *thread;

	if (lock->count && owner == lock->owner &&
	    tick == lock->tick + lock->count) {
		lock->count++;
		return;
	}

	ss_lock_report(locks, lock);
	if (!ss_task_exists(owner))
		return;
	thread = ss_thread_table_find(locks->threads, owner);
	/* The lock was handed to a waiter, which has not run since. */
	if (thread && READ_ONCE(thread->awaited_lock) == lock->address &&
	    READ_ONCE(thread->phase) == SS_BLOCKED)
		return;
	lock->owner = owner;
	lock->outside = !thread || READ_ONCE(thread->outside);
	ss_ident_read(&lock->ident, locks->output, owner);
	lock->tick = tick;
	lock->count = 1;
}

void ss_locks_tick(struct ss_locks *locks, u64 tick)
{
	unsigned int i;

	if (bitmap_empty(locks->used, SS_MAX_LOCKS))
		return;
	rcu_read_lock();
	raw_spin_lock(&locks->lock);
	for_each_set_bit(i, locks->used, SS_MAX_LOCKS)
		ss_lock_sample(locks, &locks->slots[i], tick);
	raw_spin_unlock(&locks->lock);
	rcu_read_unlock();
}

void ss_locks_flush(struct ss_locks *locks)
{
	unsigned int i;

	raw_spin_lock_irq(&locks->lock);
	for_each_set_bit(i, locks->used, SS_MAX_LOCKS)
		ss_lock_report(locks, &locks->slots[i]);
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

void ss_locks_begin_wait(struct ss_locks *locks, struct ss_thread *thread,
			 void *address, enum stacksampler_lock_kind kind)
{
	lockdep_assert_held(&thread->lock);
	if (thread->awaited_lock)
		return;
	WRITE_ONCE(thread->awaited_lock, address);
	thread->awaited_kind = kind;

	raw_spin_lock(&locks->lock);
	thread->awaited_slot = ss_locks_slot(locks, address, kind);
	if (thread->awaited_slot)
		thread->awaited_slot->waiters++;
	raw_spin_unlock(&locks->lock);
}

void ss_locks_end_wait(struct ss_locks *locks, struct ss_thread *thread)
{
	struct ss_lock *lock = thread->awaited_slot;

	lockdep_assert_held(&thread->lock);
	WRITE_ONCE(thread->awaited_lock, NULL);
	thread->awaited_kind = 0;
	thread->awaited_slot = NULL;
	if (!lock)
		return;

	raw_spin_lock(&locks->lock);
	if (!--lock->waiters) {
		ss_lock_report(locks, lock);
		__clear_bit(lock - locks->slots, locks->used);
	}
	raw_spin_unlock(&locks->lock);
}
