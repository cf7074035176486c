// SPDX-License-Identifier: GPL-2.0
/* Allocates thread records, hashes them by task, and lists them for the sweep. */
#include <linux/slab.h>

#include "account/thread_table.h"

struct ss_thread_chunk {
	struct ss_thread_chunk *next;
	struct ss_thread records[SS_CHUNK_RECORDS];
};

void ss_thread_table_init(struct ss_thread_table *table)
{
	unsigned long i;

	for (i = 0; i < ARRAY_SIZE(table->buckets); i++)
		INIT_HLIST_NULLS_HEAD(&table->buckets[i], i);
	raw_spin_lock_init(&table->lock);
	INIT_LIST_HEAD(&table->changed);
	INIT_LIST_HEAD(&table->backlog);
}

void ss_thread_table_deinit(struct ss_thread_table *table)
{
	struct ss_thread_chunk *chunk;

	while ((chunk = table->chunks)) {
		table->chunks = chunk->next;
		kvfree(chunk);
	}
}

static void ss_thread_table_put_free(struct ss_thread_table *table,
				     struct ss_thread *thread)
{
	lockdep_assert_held(&table->lock);
	thread->phase = SS_UNUSED;
	thread->next_free = table->free;
	table->free = thread;
	WRITE_ONCE(table->nr_free, table->nr_free + 1);
}

/* Returns false, and leaves @chunk to the caller, if the table is at its limit. */
static bool ss_thread_table_add_chunk(struct ss_thread_table *table,
				      struct ss_thread_chunk *chunk)
{
	bool room;
	int i;

	for (i = 0; i < SS_CHUNK_RECORDS; i++) {
		raw_spin_lock_init(&chunk->records[i].lock);
		INIT_LIST_HEAD(&chunk->records[i].changed);
	}

	raw_spin_lock_irq(&table->lock);
	room = table->nr_records < STACKSAMPLER_MAX_THREADS;
	if (room) {
		for (i = 0; i < SS_CHUNK_RECORDS; i++)
			ss_thread_table_put_free(table, &chunk->records[i]);
		WRITE_ONCE(table->nr_records, table->nr_records + i);
		chunk->next = table->chunks;
		table->chunks = chunk;
	}
	raw_spin_unlock_irq(&table->lock);
	return room;
}

int ss_thread_table_grow(struct ss_thread_table *table, u32 extra)
{
	struct ss_thread_chunk *chunk;

	while (ss_thread_table_should_grow(table, SS_SPARE_RECORDS + extra)) {
		chunk = kvzalloc(sizeof(*chunk), GFP_KERNEL | __GFP_NOWARN);
		if (!chunk)
			return -ENOMEM;
		if (!ss_thread_table_add_chunk(table, chunk))
			kvfree(chunk);
	}
	return 0;
}

void ss_thread_table_for_each(struct ss_thread_table *table,
			      void (*fn)(void *data, struct ss_thread *),
			      void *data)
{
	struct ss_thread_chunk *chunk;
	int i;

	raw_spin_lock_irq(&table->lock);
	chunk = table->chunks;
	raw_spin_unlock_irq(&table->lock);

	for (; chunk; chunk = chunk->next) {
		for (i = 0; i < SS_CHUNK_RECORDS; i++)
			fn(data, &chunk->records[i]);
		cond_resched();
	}
}

void ss_thread_table_begin_sweep(struct ss_thread_table *table)
{
	raw_spin_lock_irq(&table->lock);
	list_splice_tail_init(&table->changed, &table->backlog);
	raw_spin_unlock_irq(&table->lock);
}

struct ss_thread *ss_thread_table_pop_backlog(struct ss_thread_table *table)
{
	struct ss_thread *thread;

	raw_spin_lock_irq(&table->lock);
	thread = list_first_entry_or_null(&table->backlog, struct ss_thread,
					  changed);
	if (thread)
		list_del_init(&thread->changed);
	raw_spin_unlock_irq(&table->lock);
	return thread;
}

static void ss_thread_table_count(struct ss_thread_table *table, bool outside,
				  int change)
{
	u32 *count = outside ? &table->nr_outside : &table->nr_targets;

	WRITE_ONCE(*count, *count + change);
}

static bool ss_thread_table_insert(struct ss_thread_table *table,
				   struct ss_thread *thread,
				   struct task_struct *task)
{
	bool absent;

	raw_spin_lock(&table->lock);
	absent = !ss_thread_table_find(table, task);
	if (absent) {
		thread->id = ++table->last_id;
		WRITE_ONCE(thread->task, task);
		hlist_nulls_add_head_rcu(&thread->node,
					 &table->buckets[ss_task_hash(task)]);
		ss_thread_table_count(table, thread->outside, 1);
	}
	raw_spin_unlock(&table->lock);
	return absent;
}

bool ss_thread_table_add(struct ss_thread_table *table, struct ss_thread *thread,
			 struct task_struct *task, bool outside)
{
	lockdep_assert_held(&thread->lock);
	memset(&thread->zeroed, 0, sizeof(thread->zeroed));
	thread->phase = SS_UNKNOWN;
	thread->epoch = 0;
	thread->flags = 0;
	WRITE_ONCE(thread->end_tick, U64_MAX);
	WRITE_ONCE(thread->outside, outside);
	if (ss_thread_table_insert(table, thread, task))
		return true;
	ss_thread_table_free(table, thread);
	return false;
}

void ss_thread_table_remove(struct ss_thread_table *table,
			    struct ss_thread *thread, bool keep)
{
	lockdep_assert_held(&thread->lock);
	raw_spin_lock(&table->lock);
	hlist_nulls_del_rcu(&thread->node);
	WRITE_ONCE(thread->task, NULL);
	if (!ss_thread_has_left(thread))
		ss_thread_table_count(table, thread->outside, -1);
	if (!keep)
		ss_thread_table_put_free(table, thread);
	raw_spin_unlock(&table->lock);
}

void ss_thread_table_leave(struct ss_thread_table *table,
			   struct ss_thread *thread, u64 end_tick)
{
	lockdep_assert_held(&thread->lock);
	WRITE_ONCE(thread->end_tick, end_tick);
	raw_spin_lock(&table->lock);
	ss_thread_table_count(table, thread->outside, -1);
	raw_spin_unlock(&table->lock);
}

void ss_thread_table_rejoin(struct ss_thread_table *table,
			    struct ss_thread *thread, bool outside)
{
	lockdep_assert_held(&thread->lock);
	WRITE_ONCE(thread->outside, outside);
	WRITE_ONCE(thread->end_tick, U64_MAX);
	raw_spin_lock(&table->lock);
	thread->id = ++table->last_id;
	ss_thread_table_count(table, outside, 1);
	raw_spin_unlock(&table->lock);
}

void ss_thread_table_free(struct ss_thread_table *table, struct ss_thread *thread)
{
	lockdep_assert_held(&thread->lock);
	raw_spin_lock(&table->lock);
	ss_thread_table_put_free(table, thread);
	raw_spin_unlock(&table->lock);
}

void ss_thread_table_move(struct ss_thread_table *table,
			  struct ss_thread *thread, struct list_head *list)
{
	lockdep_assert_held(&thread->lock);
	raw_spin_lock(&table->lock);
	list_move_tail(&thread->changed, list);
	raw_spin_unlock(&table->lock);
}
