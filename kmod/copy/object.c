// SPDX-License-Identifier: GPL-2.0
/*
 * Follows a waiter's stack to a page, a work item or a percpu rwsem.
 *
 * We cannot stop the wait from being ended, and the object from being freed, as we
 * read. So each finder checks, after its reads, that the task is still queued.
 */
#include <linux/kthread.h>
#include <linux/pagemap.h>
#include <linux/percpu-rwsem.h>

#include "compat/locking.h"
#include "compat/workqueue.h"
#include "copy/nofault.h"
#include "copy/object.h"
#include "copy/sleeper.h"

struct ss_object_search {
	struct ss_object *object;
	struct task_struct *task;
};

static void ss_object_set_task(struct ss_object *object, struct task_struct *task)
{
	object->task = ss_task_exists(task) ? task : NULL;
}

bool ss_object_find_readers(struct ss_object *object, const void *lock, u8 kind)
{
	unsigned long count, owner;

	if (!ss_lock_counts_readers(kind))
		return false;
	count = ss_peek(ss_rwsem_count(lock));
	owner = ss_peek(ss_lock_owner_word(lock, kind));
	if (count & SS_RWSEM_WRITER_LOCKED || !(count >> SS_RWSEM_READER_SHIFT))
		return false;

	object->kind = STACKSAMPLER_OBJECT_READERS;
	object->readers = count >> SS_RWSEM_READER_SHIFT;
	if (owner & SS_RWSEM_READER_OWNED)
		ss_object_set_task(object, ss_owner_task(owner));
	return true;
}

/* The mapping of a folio that has waiters and has @bit set, or NULL. */
static struct address_space *ss_awaited_mapping(const struct folio *folio, int bit)
{
	const struct page *page = &folio->page;
	struct address_space *mapping;
	unsigned long flags;

	/* With another memory model, page_to_pfn() would read the page. */
	if (!IS_ENABLED(CONFIG_SPARSEMEM_VMEMMAP) ||
	    !pfn_valid(page_to_pfn(page)) ||
	    pfn_to_page(page_to_pfn(page)) != page)
		return NULL;
	if (copy_from_kernel_nofault(&flags, &folio->flags, sizeof(flags)) ||
	    copy_from_kernel_nofault(&mapping, &folio->mapping, sizeof(mapping)))
		return NULL;
	if (!(flags & BIT(bit)) || !(flags & BIT(PG_waiters)))
		return NULL;
	/* The low bits mark what is not a file's. */
	return IS_ALIGNED((unsigned long)mapping, sizeof(long)) ? mapping : NULL;
}

static bool ss_try_page(struct ss_object *object,
			const struct wait_page_queue *queue)
{
	int bit = ss_peek(&queue->bit_nr);
	struct address_space *mapping;
	struct inode *inode;

	if (bit != PG_locked && bit != PG_writeback)
		return false;
	mapping = ss_awaited_mapping(ss_peek(&queue->folio), bit);
	inode = mapping ? ss_peek(&mapping->host) : NULL;
	if (!inode || ss_peek(&inode->i_mapping) != mapping ||
	    !ss_file_read_inode(&object->file, inode) ||
	    !ss_list_queued(&queue->wait.entry))
		return false;

	object->kind = bit == PG_locked ? STACKSAMPLER_OBJECT_LOCKED_PAGE :
					  STACKSAMPLER_OBJECT_WRITEBACK_PAGE;
	object->has_file = true;
	return true;
}

/* @node may be the head of the list of a worker, which then points back at it. */
static bool ss_try_worker(struct ss_object *object, const struct list_head *node)
{
	const struct ss_worker_queue *queue =
		container_of(node, struct ss_worker_queue, scheduled);
	struct task_struct *task = ss_peek(&queue->task);
	const unsigned int flags = PF_KTHREAD | PF_WQ_WORKER;
	const struct ss_worker *worker;

	if (!ss_task_exists(task) || (READ_ONCE(task->flags) & flags) != flags)
		return false;
	worker = kthread_data(task);
	if ((unsigned long)((void *)node - (void *)worker) >= SS_WORKER_SIZE)
		return false;
	object->address = ss_peek(&worker->current_func);
	object->task = task;
	return true;
}

static bool ss_work_has(const struct work_struct *work, long flags)
{
	return (ss_peek(&work->data.counter) & flags) == flags;
}

/* Whether @barrier is queued, and @task sleeps on its completion. */
static bool ss_awaits_barrier(struct task_struct *task,
			      const struct ss_work_barrier *barrier)
{
	const struct list_head *head = &barrier->done.wait.task_list;
	const struct swait_queue *waiter =
		container_of(ss_peek(&head->next), struct swait_queue, task_list);

	return ss_work_has(&barrier->work, WORK_STRUCT_PENDING | WORK_STRUCT_PWQ) &&
	       ss_list_queued(head) && ss_peek(&waiter->task) == task &&
	       ss_list_queued(&barrier->work.entry);
}

/*
 * A barrier is queued behind its work or, once that runs, at the front of the
 * worker's own list. Only the barriers of later flushes come in between.
 */
static bool ss_try_work(struct ss_object *object, struct task_struct *task,
			const struct ss_work_barrier *barrier)
{
	const struct work_struct *work = &barrier->work;
	work_func_t barrier_func = ss_peek(&work->func);
	int steps = 0;

	if (!ss_awaits_barrier(task, barrier))
		return false;
	while (ss_peek(&work->func) == barrier_func) {
		if (steps++ == SS_MAX_LIST_STEPS)
			return false;
		work = container_of(ss_peek(&work->entry.prev),
				    struct work_struct, entry);
	}
	if (!ss_try_worker(object, &work->entry) &&
	    ss_work_has(work, WORK_STRUCT_PENDING | WORK_STRUCT_PWQ |
				      WORK_STRUCT_LINKED))
		object->address = ss_peek(&work->func);

	/* Once the work has ended, its worker runs the barriers one by one. */
	if (!object->address || object->address == barrier_func ||
	    !ss_awaits_barrier(task, barrier)) {
		object->address = NULL;
		object->task = NULL;
		return false;
	}
	object->kind = STACKSAMPLER_OBJECT_WORK;
	return true;
}

/* Whether this looks like a percpu rwsem that a writer has closed to readers. */
static bool ss_is_closed(const struct percpu_rw_semaphore *sem)
{
	return ss_peek(&sem->block.counter) == 1 &&
	       ss_peek(&sem->rss.gp_count) > 0 &&
	       ss_list_linked(&sem->rss.gp_wait.head) &&
	       ss_list_linked(&sem->waiters.head);
}

static struct task_struct *ss_percpu_writer(const struct percpu_rw_semaphore *sem)
{
	return ss_peek((struct task_struct *const __force *)&sem->writer.task);
}

static bool ss_is_node(const struct list_head *node, const void *wanted)
{
	return node == wanted;
}

static bool ss_has_entry(const void *pointer, const void *entry)
{
	const struct percpu_rw_semaphore *sem = pointer;

	return ss_is_closed(sem) &&
	       ss_list_has(entry, ss_is_node, &sem->waiters.head);
}

static bool ss_has_writer(const void *sem, const void *task)
{
	return ss_percpu_writer(sem) == task && ss_is_closed(sem);
}

static bool ss_try_percpu_queue(struct ss_object *object,
				struct task_struct *task,
				const struct wait_queue_entry *wait)
{
	const struct percpu_rw_semaphore *sem;
	struct task_struct *writer;

	if (!(ss_peek(&wait->flags) & WQ_FLAG_EXCLUSIVE))
		return false;
	sem = ss_sleeper_find_pointer(task, ss_has_entry, &wait->entry);
	if (!sem)
		return false;
	writer = ss_percpu_writer(sem);
	if (!ss_list_queued(&wait->entry))
		return false;

	object->kind = STACKSAMPLER_OBJECT_PERCPU_RWSEM;
	object->address = sem;
	ss_object_set_task(object, writer);
	return true;
}

/* The writer itself is in no queue, and keeps the lock in memory while it sleeps. */
static bool ss_try_percpu_writer(struct ss_object *object,
				 struct task_struct *task)
{
	const struct percpu_rw_semaphore *sem =
		ss_sleeper_find_pointer(task, ss_has_writer, task);
	unsigned int __percpu *counts;
	unsigned int cpu, sum = 0;

	if (!sem || !ss_read_nofault(&counts, &sem->read_count))
		return false;
	for_each_possible_cpu(cpu)
		sum += ss_peek(per_cpu_ptr(counts, cpu));

	object->kind = STACKSAMPLER_OBJECT_PERCPU_RWSEM;
	object->address = sem;
	/* Readers that try and back off can make the sum wrong by a few. */
	object->readers = sum < PID_MAX_LIMIT ? sum : 0;
	return true;
}

static bool ss_try_entry(struct task_struct *const *word, void *data)
{
	const struct wait_queue_entry *wait =
		container_of((void *const *)word, struct wait_queue_entry,
			     private);
	struct ss_object_search *search = data;

	if (ss_try_work(search->object, search->task,
			container_of(word, struct ss_work_barrier, task)))
		return true;
	return ss_list_queued(&wait->entry) &&
	       (ss_try_page(search->object,
			    container_of(wait, struct wait_page_queue, wait)) ||
		ss_try_percpu_queue(search->object, search->task, wait));
}

bool ss_object_find(struct ss_object *object, struct task_struct *task)
{
	struct ss_object_search search = { object, task };

	return ss_sleeper_find_entry(task, ss_try_entry, &search) ||
	       ss_try_percpu_writer(object, task);
}
