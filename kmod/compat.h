/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_COMPAT_H
#define _SS_COMPAT_H

/* The rest of the module is written for the newest kernel. */

#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "stacksampler needs Linux 6.1 or later"
#endif

/* 6.12 added delayed dequeue, which leaves a blocked task on its run queue. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#define task_is_runnable(task) (READ_ONCE((task)->on_rq) != 0)
#endif

/* 6.13 added hrtimer_setup() to replace hrtimer_init(). */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
#define hrtimer_setup(timer, fn, clock, mode)       \
	do {                                        \
		struct hrtimer *__timer = timer;    \
		hrtimer_init(__timer, clock, mode); \
		__timer->function = fn;             \
	} while (0)
#endif

/* 6.14 made kthread_create_worker() leave the worker asleep. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 14, 0)
#define kthread_run_worker kthread_create_worker
#endif

/* 6.18 widened clone_flags, in the task_newtask tracepoint too. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 18, 0)
#define ss_clone_flags_t unsigned long
#else
#define ss_clone_flags_t u64
#endif

/*
 * Whether a runnable task is out of CPU quota. Until 6.18 moved throttling to
 * the task, its whole group was taken off the run queue.
 */
static inline bool ss_task_throttled(const struct task_struct *task)
{
#if !defined(CONFIG_CFS_BANDWIDTH)
	return false;
#elif LINUX_VERSION_CODE < KERNEL_VERSION(6, 18, 0)
	const struct sched_entity *se;

	for (se = task->se.parent; se; se = se->parent) {
		if (!READ_ONCE(se->on_rq))
			return READ_ONCE(task->se.on_rq);
	}
	return false;
#else
	return READ_ONCE(task->throttled);
#endif
}

/* What the tasks that are throttled together have in common, for comparing. */
static inline const void *ss_task_group(const struct task_struct *task)
{
#ifdef CONFIG_CFS_BANDWIDTH
	return task->sched_task_group;
#else
	return NULL;
#endif
}

/*
 * The first link in the queue of a mutex or rwsem, and the link that follows
 * its last waiter. 7.1 replaced the lock's list head by its first waiter.
 */
#if LINUX_VERSION_CODE < KERNEL_VERSION(7, 1, 0)
#define ss_queue_first(lock) \
	list_first_entry_or_null(&(lock)->wait_list, struct ss_waiter, list)
#define ss_queue_end(lock) (&(lock)->wait_list)
#else
#define ss_queue_first(lock) ((struct ss_waiter *)(lock)->first_waiter)
#define ss_queue_end(lock) ((struct list_head *)(lock)->first_waiter)
#endif

#endif
