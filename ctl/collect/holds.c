// SPDX-License-Identifier: GPL-2.0
/* Matches readings of owners with resources and threads, after each drain. */
#include "collect/holds.h"

#include "util/intern.h"
#include "waits/futex.h"

struct lock {
	struct lock_key key;
	u32 resource;
	bool same_namespace; /* Its process sees the ids that we see. */
	u64 end_tick; /* Of the holds that have been sent. */
};

struct reading {
	struct lock_key key;
	u64 tick;
	u64 count;
	u32 ns_tid; /* If it is 0, @holder is known. */
	struct thread_ref holder;
	bool outside;
	bool deferred;
};

struct holds {
	struct dictionary *dict;
	struct sink *sink;
	const struct thread_table *threads;
	struct intern *locks;
	GArray *readings;
};

struct holds *holds_create(struct dictionary *dict, struct sink *sink,
			   const struct thread_table *threads)
{
	struct holds *holds = g_new0(struct holds, 1);

	holds->dict = dict;
	holds->sink = sink;
	holds->threads = threads;
	holds->locks = intern_create_for(struct lock);
	holds->readings = g_array_new(FALSE, FALSE, sizeof(struct reading));
	return holds;
}

void holds_destroy(struct holds *holds)
{
	g_array_unref(holds->readings);
	intern_destroy(holds->locks);
	g_free(holds);
}

static struct lock *find_lock(const struct holds *holds,
			      const struct lock_key *key)
{
	return intern_at(holds->locks, intern_find(holds->locks, key));
}

u32 holds_resource(const struct holds *holds, const struct lock_key *key)
{
	return find_lock(holds, key)->resource;
}

void holds_bind(struct holds *holds, const struct lock_key *key, u32 resource,
		const struct event *waiter)
{
	struct lock *lock = intern_entry(holds->locks, key);

	lock->resource = resource;
	lock->same_namespace = waiter->tid == waiter->ns_tid;
}

void holds_add(struct holds *holds, const struct lock_key *key, u32 ns_tid,
	       u64 tick, u64 count)
{
	struct reading reading = {
		.key = *key, .tick = tick, .count = count, .ns_tid = ns_tid
	};

	if (ns_tid && count)
		g_array_append_val(holds->readings, reading);
}

void holds_read(struct holds *holds, const struct event *event)
{
	struct reading reading = { .key.address = event->lock,
				   .tick = event->tick,
				   .count = event->count };

	if (event->lock_kind == STACKSAMPLER_LOCK_WORD) {
		reading.key.tgid = event->tgid;
		holds_add(holds, &reading.key, futex_owner_id(event->value),
			  event->tick, event->count);
		return;
	}
	reading.holder = (struct thread_ref){ event->tid, event->tgid,
					      dictionary_string(holds->dict,
								event->name) };
	reading.outside = event->flags & STACKSAMPLER_F_OUTSIDE;
	g_array_append_val(holds->readings, reading);
}

static bool name_holder(const struct holds *holds, const struct lock *lock,
			struct reading *reading)
{
	const struct live_thread *live;

	if (!reading->ns_tid)
		return true;
	live = thread_table_find(holds->threads, lock->key.tgid, reading->ns_tid);
	if (live) {
		reading->holder = live->ref;
		return true;
	}
	/* The holder is of another process, or has died holding the lock. */
	reading->holder.tid = reading->ns_tid;
	reading->outside = true;
	return lock->same_namespace;
}

static void send_hold(struct holds *holds, struct lock *lock,
		      const struct reading *reading)
{
	u64 end = reading->tick + reading->count;
	struct record record = { .type = RECORD_HOLD };

	if (end <= lock->end_tick)
		return;
	record.hold.resource = lock->resource;
	record.hold.tick = MAX(reading->tick, lock->end_tick);
	record.hold.count = end - record.hold.tick;
	record.hold.holder = reading->holder;
	sink_put(holds->sink, &record);
	lock->end_tick = end;
}

static int compare_ticks(const void *a, const void *b)
{
	const struct reading *x = a, *y = b;

	return (x->tick > y->tick) - (x->tick < y->tick);
}

void holds_flush(struct holds *holds, GHashTable *outsiders)
{
	struct reading *readings = (struct reading *)holds->readings->data;
	u32 kept = 0;

	g_array_sort(holds->readings, compare_ticks);
	for (u32 i = 0; i < holds->readings->len; i++) {
		struct reading *reading = &readings[i];
		struct lock *lock = find_lock(holds, &reading->key);

		if (lock->resource && name_holder(holds, lock, reading)) {
			send_hold(holds, lock, reading);
			if (reading->outside && reading->holder.tid)
				g_hash_table_add(outsiders,
						 GUINT_TO_POINTER(
							 reading->holder.tid));
		} else if (!reading->deferred) {
			/* A wait that began during a sweep is left to the next. */
			reading->deferred = true;
			readings[kept++] = *reading;
		}
	}
	g_array_set_size(holds->readings, kept);
}
