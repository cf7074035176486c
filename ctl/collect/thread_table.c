// SPDX-License-Identifier: GPL-2.0
/* Indexes live threads, and sends their births, renames and exits. */
#include "collect/thread_table.h"

#include <string.h>

#include "collect/process_table.h"

/* More than glibc's struct pthread, and less than its smallest stack. */
#define DESCRIPTOR_SPAN 4096

struct thread_table {
	struct dictionary *dict;
	struct sink *sink;
	struct process_table *processes;
	GHashTable *by_key; /* Owns those that have not exited. */
	GHashTable *by_ns_tid;
	GHashTable *by_descriptor; /* Arrays of threads, by descriptor_key(). */
	GPtrArray *exited;
	u32 last_id;
};

/* GLib's own hash drops the upper half, and forked processes differ only there. */
static guint hash_key(const void *key)
{
	return hash_bits(GPOINTER_TO_SIZE(key), 32);
}

struct thread_table *thread_table_create(struct dictionary *dict,
					 struct sink *sink)
{
	struct thread_table *table = g_new0(struct thread_table, 1);

	table->dict = dict;
	table->sink = sink;
	table->processes = process_table_create(dict, sink);
	table->by_key = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	table->by_ns_tid = g_hash_table_new(hash_key, NULL);
	table->by_descriptor =
		g_hash_table_new_full(hash_key, NULL, NULL,
				      (GDestroyNotify)g_ptr_array_unref);
	table->exited = g_ptr_array_new_with_free_func(g_free);
	return table;
}

void thread_table_destroy(struct thread_table *table)
{
	g_ptr_array_unref(table->exited);
	g_hash_table_destroy(table->by_descriptor);
	g_hash_table_destroy(table->by_ns_tid);
	g_hash_table_destroy(table->by_key);
	process_table_destroy(table->processes);
	g_free(table);
}

struct live_thread *thread_table_get(struct thread_table *table, u64 key)
{
	struct live_thread *live =
		g_hash_table_lookup(table->by_key, GSIZE_TO_POINTER(key));

	if (!live) {
		live = g_new0(struct live_thread, 1);
		live->key = key;
		g_hash_table_insert(table->by_key, GSIZE_TO_POINTER(key), live);
	}
	return live;
}

static void *ns_key(u32 tgid, u32 ns_tid)
{
	return GSIZE_TO_POINTER((u64)tgid << 32 | ns_tid);
}

const struct live_thread *thread_table_find(const struct thread_table *table,
					    u32 tgid, u32 ns_tid)
{
	return g_hash_table_lookup(table->by_ns_tid, ns_key(tgid, ns_tid));
}

static void remove_ns_tid(struct thread_table *table,
			  const struct live_thread *live)
{
	if (thread_table_find(table, live->ref.tgid, live->ns_tid) == live)
		g_hash_table_remove(table->by_ns_tid,
				    ns_key(live->ref.tgid, live->ns_tid));
}

static void *descriptor_key(u32 tgid, u32 address)
{
	return GSIZE_TO_POINTER((u64)tgid << 32 | address / DESCRIPTOR_SPAN);
}

static void remove_descriptor(struct thread_table *table, struct live_thread *live)
{
	void *key = descriptor_key(live->ref.tgid, live->descriptor);
	GPtrArray *threads = g_hash_table_lookup(table->by_descriptor, key);

	if (threads && g_ptr_array_remove_fast(threads, live) && !threads->len)
		g_hash_table_remove(table->by_descriptor, key);
	live->thread_pointer = 0;
}

/* The descriptor begins at the thread pointer on x86, and ends there on arm64. */
static void take_descriptor(struct thread_table *table,
			    struct live_thread *live, const struct event *event)
{
	GPtrArray *threads;
	void *key;

	remove_descriptor(table, live);
	live->thread_pointer = event->thread_pointer;
	live->descriptor = event->thread_pointer -
			   (event_is_arm64(event) ? DESCRIPTOR_SPAN : 0);
	key = descriptor_key(live->ref.tgid, live->descriptor);
	threads = g_hash_table_lookup(table->by_descriptor, key);
	if (!threads) {
		threads = g_ptr_array_new();
		g_hash_table_insert(table->by_descriptor, key, threads);
	}
	g_ptr_array_add(threads, live);
}

/* A new thread often gets the stack, and so the descriptor, of a dead one. */
static bool had_descriptor(const struct live_thread *live, u32 address, u64 tick)
{
	return address - (u32)live->descriptor < DESCRIPTOR_SPAN &&
	       tick >= live->first_tick &&
	       (!live->exited || tick < live->end_tick);
}

const struct live_thread *
thread_table_find_descriptor(const struct thread_table *table, u32 tgid,
			     u32 address, u64 tick)
{
	const struct live_thread *found = NULL;

	/* The descriptor begins in the address's own span, or in the one below. */
	for (u32 below = 0; below <= DESCRIPTOR_SPAN; below += DESCRIPTOR_SPAN) {
		const GPtrArray *threads =
			g_hash_table_lookup(table->by_descriptor,
					    descriptor_key(tgid, address - below));

		for (u32 i = 0; threads && i < threads->len; i++) {
			if (!had_descriptor(threads->pdata[i], address, tick))
				continue;
			if (found)
				return NULL;
			found = threads->pdata[i];
		}
	}
	return found;
}

static void put_exit(struct thread_table *table, const struct live_thread *live,
		     u64 end_tick)
{
	sink_put(table->sink,
		 &(struct record){ RECORD_EXIT, .exit = { live->id, end_tick } });
}

static void take_name(struct thread_table *table, struct live_thread *live,
		      const struct event *event)
{
	memcpy(live->name, event->name, sizeof(live->name));
	live->ref.name = dictionary_string(table->dict, event->name);
}

static void add_thread(struct thread_table *table, struct live_thread *live,
		       const struct event *event, u64 first_tick)
{
	struct record record = { .type = RECORD_THREAD };

	take_name(table, live, event);
	live->id = ++table->last_id;
	live->ns_tid = event->ns_tid;
	live->cgroup = event->cgroup;
	live->ref.tid = event->tid;
	live->ref.tgid = event->tgid;
	live->first_tick = first_tick;
	live->end_tick = first_tick;
	g_hash_table_insert(table->by_ns_tid,
			    ns_key(event->tgid, event->ns_tid), live);

	process_table_add_thread(table->processes, event, first_tick);
	record.thread = (struct thread_record){
		.tid = event->tid,
		.tgid = event->tgid,
		.flags = event->flags & STACKSAMPLER_F_OUTSIDE ? THREAD_OUTSIDE :
								 0,
		.name = live->ref.name,
		.first_tick = first_tick,
	};
	sink_put(table->sink, &record);
}

static void put_rename(struct thread_table *table,
		       const struct live_thread *live, u64 tick)
{
	sink_put(table->sink,
		 &(struct record){ RECORD_RENAME,
				   .rename = { live->id, live->ref.name, tick } });
}

void thread_table_name_work(struct thread_table *table,
			    struct live_thread *live, const char *work)
{
	u32 name = dictionary_string(table->dict, work ?: live->name);

	if (name == live->ref.name)
		return;
	live->ref.name = name;
	put_rename(table, live, live->end_tick);
}

void thread_table_identify(struct thread_table *table, struct live_thread *live,
			   const struct event *event)
{
	if (!live->id) {
		add_thread(table, live, event, event->birth_tick);
	} else if (event->tid && event->tid != live->ref.tid && !live->open) {
		/* exec has given it its leader's id, and a recording's thread has one. */
		put_exit(table, live, live->end_tick);
		remove_ns_tid(table, live);
		remove_descriptor(table, live);
		add_thread(table, live, event, live->end_tick);
		process_table_remove_thread(table->processes, live->ref.tgid);
	} else if (strcmp(live->name, event->name) != 0) {
		take_name(table, live, event);
		put_rename(table, live, event->name_tick);
		process_table_update(table->processes, event);
	} else if (event->cgroup != live->cgroup) {
		live->cgroup = event->cgroup;
		process_table_update(table->processes, event);
	}
	if (event->thread_pointer && event->thread_pointer != live->thread_pointer)
		take_descriptor(table, live, event);
}

void thread_table_exit(struct thread_table *table, struct live_thread *live,
		       u64 end_tick)
{
	if (live->id) {
		put_exit(table, live, end_tick);
		process_table_remove_thread(table->processes, live->ref.tgid);
	}
	live->exited = true;
	g_hash_table_steal(table->by_key, GSIZE_TO_POINTER(live->key));
	g_ptr_array_add(table->exited, live);
}

void thread_table_forget_exited(struct thread_table *table)
{
	for (u32 i = 0; i < table->exited->len; i++) {
		remove_ns_tid(table, table->exited->pdata[i]);
		remove_descriptor(table, table->exited->pdata[i]);
	}
	g_ptr_array_set_size(table->exited, 0);
}

static int compare_ids(const void *a, const void *b)
{
	const struct live_thread *x = a, *y = b;

	return (x->id > y->id) - (x->id < y->id);
}

GList *thread_table_living(const struct thread_table *table)
{
	return g_list_sort(g_hash_table_get_values(table->by_key), compare_ids);
}
