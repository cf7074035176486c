/* SPDX-License-Identifier: GPL-2.0 */
/* The hash table from a task to its record, and the pool of free records. */
#ifndef _SS_THREAD_TABLE_H
#define _SS_THREAD_TABLE_H

#include <linux/hash.h>
#include <linux/rculist.h>
#include <linux/rculist_nulls.h>

#include "account/thread.h"

#define SS_THREAD_HASH_BITS 14
/* The probe of a fork cannot allocate, so this many records are kept free. */
#define SS_SPARE_RECORDS 1024
#define SS_CHUNK_RECORDS 128

/*
 * A session's threads, by task. Records are reused but not freed before the
 * session is, so looking up needs neither a lock nor RCU. @lock guards all else,
 * and nests inside the lock of a record.
 */
struct ss_thread_table {
	struct hlist_nulls_head buckets[1 << SS_THREAD_HASH_BITS];
	raw_spinlock_t lock ____cacheline_aligned;
	struct list_head changed; /* Threads for the next sweep, */
	struct list_head backlog; /* and for the one under way. */
	struct ss_thread_chunk *chunks;
	struct ss_thread *free;
	u32 nr_records;
	u32 nr_free;
	u32 nr_targets;
	u32 nr_outside;
	u64 last_id;
};

void ss_thread_table_init(struct ss_thread_table *table);
void ss_thread_table_deinit(struct ss_thread_table *table);

/* Allocates until @extra records are free, on top of the spare ones. */
int ss_thread_table_grow(struct ss_thread_table *table, u32 extra);

/* Calls @fn, which may sleep, for every record, in use or not. */
void ss_thread_table_for_each(struct ss_thread_table *table,
			      void (*fn)(void *data, struct ss_thread *),
			      void *data);

/* Moves the changed threads to the backlog. */
void ss_thread_table_begin_sweep(struct ss_thread_table *table);
/* Takes the first thread off the backlog, or returns NULL. */
struct ss_thread *ss_thread_table_pop_backlog(struct ss_thread_table *table);

static inline bool
ss_thread_table_should_grow(const struct ss_thread_table *table, u32 nr_free)
{
	return READ_ONCE(table->nr_free) < nr_free &&
	       READ_ONCE(table->nr_records) < STACKSAMPLER_MAX_THREADS;
}

static inline bool ss_thread_table_low(const struct ss_thread_table *table)
{
	return ss_thread_table_should_grow(table,
					   SS_SPARE_RECORDS - SS_CHUNK_RECORDS);
}

/* With interrupts off, returns a record for ss_thread_table_add(), or NULL. */
static inline struct ss_thread *
ss_thread_table_get_free(struct ss_thread_table *table)
{
	struct ss_thread *thread;

	lockdep_assert_irqs_disabled();
	raw_spin_lock(&table->lock);
	thread = table->free;
	if (thread) {
		table->free = thread->next_free;
		WRITE_ONCE(table->nr_free, table->nr_free - 1);
	}
	raw_spin_unlock(&table->lock);
	return thread;
}

/*
 * The functions from here to ss_thread_table_mark_changed() need the thread's lock.
 *
 * Makes @thread the SS_UNKNOWN record of @task. If @task has a record already,
 * frees @thread and returns false.
 */
bool ss_thread_table_add(struct ss_thread_table *table, struct ss_thread *thread,
			 struct task_struct *task, bool outside);
/* Unhashes the record, and frees it too unless @keep. */
void ss_thread_table_remove(struct ss_thread_table *table,
			    struct ss_thread *thread, bool keep);
/* A live thread stops being counted, or is counted again under a new id. */
void ss_thread_table_leave(struct ss_thread_table *table,
			   struct ss_thread *thread, u64 end_tick);
void ss_thread_table_rejoin(struct ss_thread_table *table,
			    struct ss_thread *thread, bool outside);
void ss_thread_table_free(struct ss_thread_table *table,
			  struct ss_thread *thread);
void ss_thread_table_move(struct ss_thread_table *table,
			  struct ss_thread *thread, struct list_head *list);

static inline void ss_thread_table_mark_changed(struct ss_thread_table *table,
						struct ss_thread *thread)
{
	/* A sweep that has just unlisted the thread has yet to take its lock. */
	if (unlikely(list_empty(&thread->changed)))
		ss_thread_table_move(table, thread, &table->changed);
}

static __always_inline unsigned long ss_task_hash(const struct task_struct *task)
{
	return hash_32((unsigned long)task, SS_THREAD_HASH_BITS);
}

/* A quick filter: most tasks that are not sampled cost only this test. */
static __always_inline bool ss_bucket_is_used(struct ss_thread_table *table,
					      unsigned long bucket)
{
	/* One bit cannot tear, and a plain read can be part of the test. */
	return !is_a_nulls(data_race(table->buckets[bucket].first));
}

static __always_inline struct ss_thread *
ss_bucket_find(struct ss_thread_table *table, unsigned long bucket,
	       const struct task_struct *task)
{
	struct hlist_nulls_node *pos = READ_ONCE(table->buckets[bucket].first);
	struct ss_thread *thread;

	while (!is_a_nulls(pos)) {
		thread = hlist_nulls_entry(pos, struct ss_thread, node);
		if (likely(READ_ONCE(thread->task) == task))
			return thread;
		pos = READ_ONCE(pos->next);
		/* A record reused during the walk leads to another bucket. */
		if (is_a_nulls(pos) && get_nulls_value(pos) != bucket)
			pos = READ_ONCE(table->buckets[bucket].first);
	}
	return NULL;
}

/* The result stays the record of @task for as long as @task cannot die. */
static __always_inline struct ss_thread *
ss_thread_table_find(struct ss_thread_table *table, const struct task_struct *task)
{
	return ss_bucket_find(table, ss_task_hash(task), task);
}

#endif
