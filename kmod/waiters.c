// SPDX-License-Identifier: GPL-2.0
/*
 * A task does not say which lock it sleeps on, but a lock says who sleeps on it.
 * So we ask the few locks that can be reached safely from the task. Under a
 * lock's wait_lock its waiters have yet to pass the contention_end tracepoint.
 */
#include <linux/fdtable.h>
#include <linux/fs.h>
#include <linux/sched/task.h>

#include "compat.h"
#include "session.h"
#include "waiters.h"

static void ss_waiters_note(struct ss_session *session, struct task_struct *task,
			    void *address, enum stacksampler_lock_kind kind)
{
	struct ss_thread *thread = ss_thread_find(&session->threads, task);

	if (!thread)
		return;
	raw_spin_lock(&thread->lock);
	ss_locks_enter(session, thread, address, kind);
	raw_spin_unlock(&thread->lock);
}

#ifdef CONFIG_PREEMPT_RT

/* A waiter does not lead to its task here, so each task searches for itself. */
#define SS_MAX_RT_WAITERS 256

static void ss_waiters_of_rt_mutex(struct ss_session *session,
				   struct task_struct *task,
				   struct rt_mutex_base *lock)
{
	struct rb_node *node;
	int i;

	raw_spin_lock_irq(&lock->wait_lock);
	node = rb_first_cached(&lock->waiters);
	for (i = 0; node && i < SS_MAX_RT_WAITERS; node = rb_next(node), i++) {
		/* struct rt_mutex_waiter starts with its node in this tree. */
		if (node == (void *)READ_ONCE(task->pi_blocked_on))
			ss_waiters_note(session, task, lock,
					STACKSAMPLER_LOCK_RT_MUTEX);
	}
	raw_spin_unlock_irq(&lock->wait_lock);
}

static void ss_waiters_of_mutex(struct ss_session *session,
				struct task_struct *task, struct mutex *lock)
{
	ss_waiters_of_rt_mutex(session, task, &lock->rtmutex);
}

static void ss_waiters_of_rwsem(struct ss_session *session,
				struct task_struct *task,
				struct rw_semaphore *lock)
{
	ss_waiters_of_rt_mutex(session, task, &lock->rwbase.rtmutex);
}

#else

/* How struct mutex_waiter and struct rwsem_waiter start, in kernel/locking/. */
struct ss_waiter {
	struct list_head list;
	struct task_struct *task;
	int reader; /* Only of an rwsem. */
};

static struct ss_waiter *ss_waiter_next(struct ss_waiter *waiter,
					const struct list_head *end)
{
	return waiter->list.next == end ? NULL : list_next_entry(waiter, list);
}

/* Both note all waiters at once, so that a long queue is walked only once. */
static void ss_waiters_of_mutex(struct ss_session *session,
				struct task_struct *task, struct mutex *lock)
{
	struct ss_waiter *waiter;

	raw_spin_lock_irq(&lock->wait_lock);
	for (waiter = ss_queue_first(lock); waiter;
	     waiter = ss_waiter_next(waiter, ss_queue_end(lock)))
		ss_waiters_note(session, waiter->task, lock,
				STACKSAMPLER_LOCK_MUTEX);
	raw_spin_unlock_irq(&lock->wait_lock);
}

static void ss_waiters_of_rwsem(struct ss_session *session,
				struct task_struct *task,
				struct rw_semaphore *lock)
{
	struct ss_waiter *waiter;

	raw_spin_lock_irq(&lock->wait_lock);
	for (waiter = ss_queue_first(lock); waiter;
	     waiter = ss_waiter_next(waiter, ss_queue_end(lock)))
		ss_waiters_note(session, waiter->task, lock,
				waiter->reader ? STACKSAMPLER_LOCK_RWSEM_READ :
						 STACKSAMPLER_LOCK_RWSEM_WRITE);
	raw_spin_unlock_irq(&lock->wait_lock);
}

#endif /* CONFIG_PREEMPT_RT */

static void ss_waiters_of_file(struct ss_session *session,
			       struct task_struct *task, unsigned int fd)
{
	struct files_struct *files = task->files;
	struct file *file;

	spin_lock(&files->file_lock);
	file = files_lookup_fd_locked(files, fd);
	if (file) {
		/* Of other files, the kernel may use this mutex's room otherwise. */
		if (file->f_mode & FMODE_ATOMIC_POS)
			ss_waiters_of_mutex(session, task, &file->f_pos_lock);
		ss_waiters_of_rwsem(session, task, &file_inode(file)->i_rwsem);
	}
	spin_unlock(&files->file_lock);
}

void ss_waiters_find(struct ss_session *session, struct task_struct *task,
		     unsigned long fd)
{
	task_lock(task);
	if (task->mm)
		ss_waiters_of_rwsem(session, task, &task->mm->mmap_lock);
	if (task->files && fd <= INT_MAX)
		ss_waiters_of_file(session, task, fd);
	task_unlock(task);
}
