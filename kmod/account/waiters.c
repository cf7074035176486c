// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the kernel lock of a wait that is older than the session.
 *
 * A task does not record which lock it sleeps on, but a lock lists its waiters.
 * So search the few locks that can be reached safely from the task. Under a
 * lock's wait_lock its waiters have yet to pass the contention_end tracepoint.
 */
#include <linux/fdtable.h>
#include <linux/fs.h>
#include <linux/sched/task.h>

#include "account/waiters.h"
#include "compat/locking.h"

static void ss_waiters_add(struct ss_locks *locks, struct task_struct *task,
			   void *address, enum stacksampler_lock_kind kind)
{
	struct ss_thread *thread = ss_thread_table_find(locks->threads, task);

	if (!thread)
		return;
	raw_spin_lock(&thread->lock);
	ss_locks_begin_wait(locks, thread, address, kind);
	raw_spin_unlock(&thread->lock);
}

#ifdef CONFIG_PREEMPT_RT

/* The task of an rt_mutex_waiter is private, so search for each task's node. */
#define SS_MAX_RT_WAITERS 256

static void ss_waiters_of_rt_mutex(struct ss_locks *locks,
				   struct task_struct *task,
				   struct rt_mutex_base *lock)
{
	struct rb_node *node;
	int i;

	raw_spin_lock_irq(&lock->wait_lock);
	node = rb_first_cached(&lock->waiters);
	for (i = 0; node && i < SS_MAX_RT_WAITERS; node = rb_next(node), i++) {
		if (node == ss_rt_waiter_node(task))
			ss_waiters_add(locks, task, lock,
				       STACKSAMPLER_LOCK_RT_MUTEX);
	}
	raw_spin_unlock_irq(&lock->wait_lock);
}

static void ss_waiters_of_mutex(struct ss_locks *locks,
				struct task_struct *task, struct mutex *lock)
{
	ss_waiters_of_rt_mutex(locks, task, &lock->rtmutex);
}

static void ss_waiters_of_rwsem(struct ss_locks *locks, struct task_struct *task,
				struct rw_semaphore *lock)
{
	ss_waiters_of_rt_mutex(locks, task, &lock->rwbase.rtmutex);
}

#else

/* Both add all waiters at once, so that a long queue is walked only once. */
static void ss_waiters_of_mutex(struct ss_locks *locks,
				struct task_struct *task, struct mutex *lock)
{
	struct ss_lock_waiter *waiter;

	raw_spin_lock_irq(&lock->wait_lock);
	for (waiter = ss_lock_first_waiter(lock); waiter;
	     waiter = ss_lock_next_waiter(waiter, ss_lock_queue_end(lock)))
		ss_waiters_add(locks, waiter->task, lock,
			       STACKSAMPLER_LOCK_MUTEX);
	raw_spin_unlock_irq(&lock->wait_lock);
}

static void ss_waiters_of_rwsem(struct ss_locks *locks, struct task_struct *task,
				struct rw_semaphore *lock)
{
	struct ss_lock_waiter *waiter;

	raw_spin_lock_irq(&lock->wait_lock);
	for (waiter = ss_lock_first_waiter(lock); waiter;
	     waiter = ss_lock_next_waiter(waiter, ss_lock_queue_end(lock)))
		ss_waiters_add(locks, waiter->task, lock,
			       waiter->reader ? STACKSAMPLER_LOCK_RWSEM_READ :
						STACKSAMPLER_LOCK_RWSEM_WRITE);
	raw_spin_unlock_irq(&lock->wait_lock);
}

#endif /* CONFIG_PREEMPT_RT */

static void ss_waiters_of_file(struct ss_locks *locks, struct task_struct *task,
			       unsigned int fd)
{
	struct files_struct *files = task->files;
	struct file *file;

	spin_lock(&files->file_lock);
	file = files_lookup_fd_locked(files, fd);
	if (file) {
		/* In other files, f_pos_lock may share a union with other data. */
		if (file->f_mode & FMODE_ATOMIC_POS)
			ss_waiters_of_mutex(locks, task, &file->f_pos_lock);
		ss_waiters_of_rwsem(locks, task, &file_inode(file)->i_rwsem);
	}
	spin_unlock(&files->file_lock);
}

void ss_waiters_find(struct ss_locks *locks, struct task_struct *task,
		     unsigned long fd)
{
	task_lock(task);
	if (task->mm)
		ss_waiters_of_rwsem(locks, task, &task->mm->mmap_lock);
	if (task->files && fd <= INT_MAX)
		ss_waiters_of_file(locks, task, fd);
	task_unlock(task);
}
