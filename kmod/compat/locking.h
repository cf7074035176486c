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
#define SS_MUTEX_WAITERS 1UL
#define SS_RWSEM_READER_OWNED 1UL

/* The count of an rwsem: flags, bits that are always zero, and the readers. */
#define SS_RWSEM_WRITER_LOCKED 1UL
#define SS_RWSEM_WAITERS 2UL
#define SS_RWSEM_RESERVED 0xf8UL
#define SS_RWSEM_READER_SHIFT 8

static inline struct task_struct *ss_owner_task(unsigned long word)
{
	return (struct task_struct *)(word & ~SS_OWNER_FLAGS);
}

/* The address of the owner word of @lock. */
static inline const unsigned long *ss_lock_owner_word(const void *lock, u8 kind)
{
	const struct rt_mutex_base *rt_mutex = lock;
#ifdef CONFIG_PREEMPT_RT
	if (kind == STACKSAMPLER_LOCK_RWSEM_READ)
		rt_mutex = &((struct rwbase_rt *)lock)->rtmutex;
#else
	if (kind == STACKSAMPLER_LOCK_MUTEX)
		return (const void *)&((struct mutex *)lock)->owner;
	if (kind != STACKSAMPLER_LOCK_RT_MUTEX)
		return (const void *)&((struct rw_semaphore *)lock)->owner;
#endif
	return (const void *)&rt_mutex->owner;
}

/* Whether the lock keeps a count of its readers, and the last of them as owner. */
static inline bool ss_lock_counts_readers(u8 kind)
{
	return !IS_ENABLED(CONFIG_PREEMPT_RT) &&
	       (kind == STACKSAMPLER_LOCK_RWSEM_READ ||
		kind == STACKSAMPLER_LOCK_RWSEM_WRITE);
}

/* The address of that count, which comes first. */
static inline const unsigned long *ss_rwsem_count(const void *lock)
{
	return lock;
}

/*
 * struct rt_mutex_waiter starts with its node in the lock's tree of waiters. Within
 * this many bytes it has its task and then its lock.
 */
#define SS_RT_WAITER_SIZE 128

#ifndef CONFIG_PREEMPT_RT

static_assert(offsetof(struct rw_semaphore, count) == 0);

/* How struct mutex_waiter and struct rwsem_waiter start. */
struct ss_lock_waiter {
	struct list_head list;
	struct task_struct *task;
	/* The rest is only of an rwsem. */
	int reader;
	unsigned long timeout; /* Just after the jiffy at which the wait began. */
};

/*
 * The field of a mutex or rwsem that leads to its circular queue. 7.1 replaced the
 * lock's list head by a pointer to its first waiter.
 */
#if LINUX_VERSION_CODE < KERNEL_VERSION(7, 1, 0)
#define SS_QUEUE_FIELD_IS_POINTER false
#define ss_queue_field(lock) (&(lock)->wait_list)
#else
#define SS_QUEUE_FIELD_IS_POINTER true
#define ss_queue_field(lock) (&(lock)->first_waiter)
#endif

#endif /* CONFIG_PREEMPT_RT */

#endif
