// SPDX-License-Identifier: GPL-2.0
/* Reads the owner of each awaited kernel lock at each tick, for HOLD events. */
#include "account/locks.h"
#include "compat/locking.h"
#include "copy/nofault.h"

void ss_locks_init(struct ss_locks *locks, struct ss_thread_table *threads,
		   struct ss_output *output)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(locks->buckets); i++)
		raw_spin_lock_init(&locks->buckets[i].lock);
	locks->threads = threads;
	locks->output = output;
}

static struct ss_lock_bucket *ss_locks_bucket(struct ss_locks *locks,
					      const void *address)
{
	return &locks->buckets[hash_ptr(address, SS_LOCK_HASH_BITS)];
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
	struct ss_lock_bucket *bucket = ss_locks_bucket(locks, lock->address);
	struct ss_event *event;

	lockdep_assert_held(&bucket->lock);
	if (!lock->count)
		return;
	event = ss_event_begin(locks->output, STACKSAMPLER_CMD_HOLD, 0,
			       &bucket->stamp);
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
	lock->outside = !ss_thread_is_target(thread);
	ss_ident_read(&lock->ident, locks->output, owner);
	lock->tick = tick;
	lock->count = 1;
}

void ss_locks_tick(struct ss_locks *locks, u64 tick)
{
	struct ss_lock_bucket *bucket;
	unsigned int i, slot;

	rcu_read_lock();
	for (i = 0; i < ARRAY_SIZE(locks->buckets); i++) {
		bucket = &locks->buckets[i];
		if (!READ_ONCE(bucket->used))
			continue;
		raw_spin_lock(&bucket->lock);
		for_each_set_bit(slot, &bucket->used, SS_LOCKS_PER_BUCKET)
			ss_lock_sample(locks, &bucket->slots[slot], tick);
		raw_spin_unlock(&bucket->lock);
	}
	rcu_read_unlock();
}

void ss_locks_flush(struct ss_locks *locks)
{
	struct ss_lock_bucket *bucket;
	unsigned int i, slot;

	for (i = 0; i < ARRAY_SIZE(locks->buckets); i++) {
		bucket = &locks->buckets[i];
		if (!READ_ONCE(bucket->used))
			continue;
		raw_spin_lock_irq(&bucket->lock);
		for_each_set_bit(slot, &bucket->used, SS_LOCKS_PER_BUCKET)
			ss_lock_report(locks, &bucket->slots[slot]);
		raw_spin_unlock_irq(&bucket->lock);
	}
}

static struct ss_lock *ss_bucket_slot(struct ss_lock_bucket *bucket,
				      void *address, u8 kind)
{
	unsigned int i;

	for_each_set_bit(i, &bucket->used, SS_LOCKS_PER_BUCKET) {
		if (bucket->slots[i].address == address)
			return &bucket->slots[i];
	}
	i = ffz(bucket->used);
	if (i == SS_LOCKS_PER_BUCKET)
		return NULL;
	WRITE_ONCE(bucket->used, bucket->used | BIT(i));
	bucket->slots[i].address = address;
	bucket->slots[i].kind = kind;
	return &bucket->slots[i];
}

void ss_locks_begin_wait(struct ss_locks *locks, struct ss_thread *thread,
			 void *address, enum stacksampler_lock_kind kind)
{
	struct ss_lock_bucket *bucket = ss_locks_bucket(locks, address);

	lockdep_assert_held(&thread->lock);
	if (thread->awaited_lock)
		return;
	WRITE_ONCE(thread->awaited_lock, address);
	thread->awaited_kind = kind;

	raw_spin_lock(&bucket->lock);
	thread->awaited_slot = ss_bucket_slot(bucket, address, kind);
	if (thread->awaited_slot)
		thread->awaited_slot->waiters++;
	raw_spin_unlock(&bucket->lock);
}

void ss_locks_end_wait(struct ss_locks *locks, struct ss_thread *thread)
{
	struct ss_lock_bucket *bucket =
		ss_locks_bucket(locks, thread->awaited_lock);
	struct ss_lock *lock = thread->awaited_slot;

	lockdep_assert_held(&thread->lock);
	WRITE_ONCE(thread->awaited_lock, NULL);
	thread->awaited_kind = 0;
	thread->awaited_slot = NULL;
	if (!lock)
		return;

	raw_spin_lock(&bucket->lock);
	if (!--lock->waiters) {
		ss_lock_report(locks, lock);
		WRITE_ONCE(bucket->used,
			   bucket->used & ~BIT(lock - bucket->slots));
	}
	raw_spin_unlock(&bucket->lock);
}
