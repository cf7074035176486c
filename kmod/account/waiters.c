// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the kernel lock of a wait that is older than the session.
 *
 * The waiter's stack has its entry in the lock's queue and, somewhere, a pointer
 * to the lock. A pointer is believed if it leads to the queue that has the entry.
 * A task that is in the queue has yet to pass the contention_end tracepoint, and
 * cannot do so while we hold its thread's lock.
 */
#include <linux/jiffies.h>

#include "account/waiters.h"
#include "compat/locking.h"
#include "copy/nofault.h"
#include "copy/sleeper.h"

struct ss_search {
	struct ss_locks *locks;
	struct ss_thread *thread;
	const void *waiter; /* The entry that is being tried. */
};

#ifdef CONFIG_RT_MUTEXES

/* Deeper than a balanced tree of all tasks. */
#define SS_MAX_TREE_DEPTH 64

static const struct rb_node *ss_tree_root(const struct rb_node *node)
{
	unsigned long parent;
	int depth;

	for (depth = 0; depth < SS_MAX_TREE_DEPTH; depth++) {
		parent = ss_peek(&node->__rb_parent_color) & ~3UL;
		if (!parent)
			return node;
		node = (const struct rb_node *)parent;
	}
	return NULL;
}

static bool ss_try_rt_waiter(struct task_struct *const *word, void *data)
{
	struct ss_search *search = data;
	struct rt_mutex_base *lock = (void *)ss_peek(word + 1);
	const struct rb_node *root;

	if ((unsigned long)((void *)word - search->waiter) >= SS_RT_WAITER_SIZE)
		return false;
	root = ss_tree_root(search->waiter);
	if (!root || ss_peek(&lock->waiters.rb_root.rb_node) != root)
		return false;
	ss_locks_begin_wait(search->locks, search->thread, lock,
			    STACKSAMPLER_LOCK_RT_MUTEX);
	return true;
}

static void ss_find_rt_mutex(struct ss_search *search)
{
	struct ss_thread *thread = search->thread;

	/* A PI futex sleeps interruptibly, and passes no contention_end. */
	search->waiter = READ_ONCE(thread->task->pi_blocked_on);
	if (search->waiter && thread->task_state & TASK_UNINTERRUPTIBLE)
		ss_sleeper_find_entry(thread->task, ss_try_rt_waiter, search);
}

#endif /* CONFIG_RT_MUTEXES */

#ifndef CONFIG_PREEMPT_RT

struct ss_queue {
	struct ss_thread_table *threads;
	const void *lock;
	const struct list_head *node; /* The one that the lock leads to. */
};

/* A waiter whose lock is known already saves the rest of a long walk. */
static bool ss_is_of_queue(const struct list_head *node, const void *data)
{
	const struct ss_lock_waiter *waiter =
		container_of(node, struct ss_lock_waiter, list);
	const struct ss_queue *queue = data;
	struct task_struct *task;
	struct ss_thread *thread;

	if (node == queue->node)
		return true;
	task = ss_peek(&waiter->task);
	thread = task ? ss_thread_table_find(queue->threads, task) : NULL;
	return thread && READ_ONCE(thread->awaited_entry) == node &&
	       READ_ONCE(thread->awaited_lock) == queue->lock;
}

static bool ss_queue_has(const struct ss_search *search, const void *lock,
			 const void *field)
{
	struct ss_queue queue = { search->locks->threads, lock, field };

	if (SS_QUEUE_FIELD_IS_POINTER)
		queue.node = ss_peek((const struct list_head *const *)field);
	return ss_list_has(search->waiter, ss_is_of_queue, &queue);
}

static bool ss_is_rwsem(const void *pointer, const void *search)
{
	const struct rw_semaphore *lock = pointer;
	unsigned long count = ss_peek(ss_rwsem_count(lock));
	unsigned long owner =
		ss_peek(ss_lock_owner_word(lock, STACKSAMPLER_LOCK_RWSEM_WRITE));

	if (!(count & SS_RWSEM_WAITERS) || count & SS_RWSEM_RESERVED ||
	    count >> SS_RWSEM_READER_SHIFT >= PID_MAX_LIMIT)
		return false;
	if (count & SS_RWSEM_WRITER_LOCKED && owner & SS_RWSEM_READER_OWNED)
		return false;
	return ss_queue_has(search, lock, ss_queue_field(lock));
}

static bool ss_rwsem_is_free(const void *lock)
{
	unsigned long count = ss_peek(ss_rwsem_count(lock));

	return !(count & SS_RWSEM_WRITER_LOCKED) &&
	       !(count >> SS_RWSEM_READER_SHIFT);
}

static bool ss_is_mutex(const void *pointer, const void *search)
{
	const struct mutex *lock = pointer;
	unsigned long owner =
		ss_peek(ss_lock_owner_word(lock, STACKSAMPLER_LOCK_MUTEX));

	return owner & SS_MUTEX_WAITERS && ss_task_exists(ss_owner_task(owner)) &&
	       ss_queue_has(search, lock, ss_queue_field(lock));
}

static bool ss_is_rwsem_waiter(const struct ss_lock_waiter *waiter)
{
	return (unsigned int)ss_peek(&waiter->reader) <= 1 &&
	       time_in_range(ss_peek(&waiter->timeout), INITIAL_JIFFIES,
			     jiffies + HZ);
}

/*
 * From its second word on, an rwsem that readers hold looks just like a mutex whose
 * owner is the last of them. So the rwsem is tried first, if the entry allows it.
 */
static bool ss_try_waiter(struct task_struct *const *word, void *data)
{
	const struct ss_lock_waiter *waiter =
		container_of(word, struct ss_lock_waiter, task);
	enum stacksampler_lock_kind kind = STACKSAMPLER_LOCK_MUTEX;
	struct ss_search *search = data;
	struct task_struct *task = search->thread->task;
	void *lock = NULL;

	if (!ss_list_linked(&waiter->list))
		return false;
	search->waiter = waiter;
	if (ss_is_rwsem_waiter(waiter))
		lock = ss_sleeper_find_pointer(task, ss_is_rwsem, search);
	/* It is changing hands, or is a mutex behind a small number. */
	if (lock && ss_rwsem_is_free(lock))
		return false;
	if (lock)
		kind = ss_peek(&waiter->reader) ? STACKSAMPLER_LOCK_RWSEM_READ :
						  STACKSAMPLER_LOCK_RWSEM_WRITE;
	else
		lock = ss_sleeper_find_pointer(task, ss_is_mutex, search);
	if (!lock)
		return false;
	WRITE_ONCE(search->thread->awaited_entry, &waiter->list);
	ss_locks_begin_wait(search->locks, search->thread, lock, kind);
	return true;
}

#endif /* !CONFIG_PREEMPT_RT */

void ss_waiters_find(struct ss_locks *locks, struct ss_thread *thread)
{
	struct ss_search search = { locks, thread };

	lockdep_assert_held(&thread->lock);
#ifdef CONFIG_RT_MUTEXES
	ss_find_rt_mutex(&search);
#endif
#ifndef CONFIG_PREEMPT_RT
	/* No mutex or rwsem sleeps so. A futex does, and its entry looks like theirs. */
	if (!thread->awaited_lock && !(thread->task_state & TASK_FREEZABLE))
		ss_sleeper_find_entry(thread->task, ss_try_waiter, &search);
#endif
}
