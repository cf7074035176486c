/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Fills in what older kernels lack, so that the rest of the module can be
 * written for the newest.
 */
#ifndef _SS_VERSIONS_H
#define _SS_VERSIONS_H

#include <linux/dcache.h>
#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/uaccess.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "stacksampler needs Linux 6.1 or later"
#endif

/*
 * Until 6.4 ("mm: Fix copy_from_user_nofault()"), HARDENED_USERCOPY looked up a
 * destination in vmalloc space, such as the buffer, under vmap_area_lock. The code
 * that we interrupt may hold that lock, so copy without the check. Only some
 * stable releases have the fix, and none is relied on.
 */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
static inline long ss_copy_from_user_nofault(void *to, const void __user *from,
					     size_t size)
{
	unsigned long left;

	if (!__access_ok(from, size))
		return -EFAULT;
	pagefault_disable();
	left = raw_copy_from_user(to, from, size);
	pagefault_enable();
	return left ? -EFAULT : 0;
}

#define copy_from_user_nofault ss_copy_from_user_nofault
#endif

/* 6.4 made the workers of vhost threads of the process that they serve. */
#ifndef PF_USER_WORKER
#define PF_USER_WORKER 0
#endif

/* 6.7 and 6.8 added these, for the overlay's file behind which a mapping is made. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 7, 0)
#define file_user_path(file) (&(file)->f_path)
#endif
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 8, 0)
#define file_user_inode file_inode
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

/* On arm64, 6.13 gave the frame record of an exception a type, and emptied it. */
#ifdef FRAME_META_TYPE_PT_REGS
#define ss_is_exception_record(regs) \
	((regs)->stackframe.type == FRAME_META_TYPE_PT_REGS)
#else
#define ss_is_exception_record(regs) ((void)(regs), false)
#endif

/* 6.14 made kthread_create_worker() leave the worker asleep. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 14, 0)
#define kthread_run_worker kthread_create_worker
#endif

/*
 * 6.17 added proxy execution. A task that waits for a mutex stays on its run queue,
 * to lend its turns to the owner.
 */
static inline bool ss_task_is_donor(const struct task_struct *task)
{
#ifdef CONFIG_SCHED_PROXY_EXEC
	return READ_ONCE(task->blocked_on);
#else
	return false;
#endif
}

/* 6.18 widened clone_flags, in the task_newtask tracepoint too. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 18, 0)
#define ss_clone_flags_t unsigned long
#else
#define ss_clone_flags_t u64
#endif

/* The release that added for_each_alias() also took d_alias out of d_u. */
#ifndef for_each_alias
#define ss_dentry_of_alias(node) hlist_entry(node, struct dentry, d_u.d_alias)
#else
#define ss_dentry_of_alias(node) hlist_entry(node, struct dentry, d_alias)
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

/* The group that is throttled along with @task. Only for comparing. */
static inline const void *ss_task_group(const struct task_struct *task)
{
#ifdef CONFIG_CFS_BANDWIDTH
	return task->sched_task_group;
#else
	return NULL;
#endif
}

#endif
