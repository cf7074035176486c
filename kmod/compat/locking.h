/* SPDX-License-Identifier: GPL-2.0 */
/* Mirrors what is private to kernel/locking/: the owners and waiters of locks. */
#ifndef _SS_LOCKING_H
#define _SS_LOCKING_H

#include <linux/mutex.h>
#include <linux/rtmutex.h>
#include <linux/rwbase_rt.h>
#include <linux/rwsem.h>
#include <linux/sched.h>
#include <linux/stacksampler.h>
#include <linux/version.h>

/* An owner word is a task pointer with flags in its low bits. */
#define SS_OWNER_FLAGS 7UL
#define SS_RWSEM_READER_OWNED 1UL

/* The owner word of @lock, or 0 unless one task holds the lock alone. */
static inline unsigned long ss_lock_owner_word(const void *lock, u8 kind)
{
	const struct rt_mutex_base *rt_mutex = lock;
#ifdef CONFIG_PREEMPT_RT
	if (kind == STACKSAMPLER_LOCK_RWSEM_READ)
		rt_mutex = &((struct rwbase_rt *)lock)->rtmutex;
#else
	const struct rw_semaphore *rwsem = lock;
	const struct mutex *mutex = lock;
	unsigned long word;

	switch (kind) {
	case STACKSAMPLER_LOCK_MUTEX:
		return atomic_long_read(&mutex->owner);
	case STACKSAMPLER_LOCK_RWSEM_READ:
	case STACKSAMPLER_LOCK_RWSEM_WRITE:
		/* The reader named here may have released the lock long ago. */
		word = atomic_long_read(&rwsem->owner);
		return word & SS_RWSEM_READER_OWNED ? 0 : word;
	}
#endif
	return (unsigned long)READ_ONCE(rt_mutex->owner);
}

#ifdef CONFIG_PREEMPT_RT

/* struct rt_mutex_waiter starts with its node in the lock's tree of waiters. */
static inline const struct rb_node *ss_rt_waiter_node(struct task_struct *task)
{
	return (void *)READ_ONCE(task->pi_blocked_on);
}

#else

/* How struct mutex_waiter and struct rwsem_waiter start. */
struct ss_lock_waiter {
	struct list_head list;
	struct task_struct *task;
	int reader; /* Only of an rwsem. */
};

static inline struct ss_lock_waiter *
ss_lock_next_waiter(struct ss_lock_waiter *waiter, const struct list_head *end)
{
	return waiter->list.next == end ? NULL : list_next_entry(waiter, list);
}

/*
 * The first link in the queue of a mutex or rwsem, and the link that follows
 * its last waiter. 7.1 replaced the lock's list head by its first waiter.
 */
#if LINUX_VERSION_CODE < KERNEL_VERSION(7, 1, 0)
#define ss_lock_first_waiter(lock) \
	list_first_entry_or_null(&(lock)->wait_list, struct ss_lock_waiter, list)
#define ss_lock_queue_end(lock) (&(lock)->wait_list)
#else
#define ss_lock_first_waiter(lock) \
	((struct ss_lock_waiter *)(lock)->first_waiter)
#define ss_lock_queue_end(lock) ((struct list_head *)(lock)->first_waiter)
#endif

#endif /* CONFIG_PREEMPT_RT */

#endif
