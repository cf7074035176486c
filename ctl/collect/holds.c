// SPDX-License-Identifier: GPL-2.0
/* Matches readings of owners with resources and threads, after each drain. */
#include "collect/holds.h"

#include <unistd.h>

#include "util/intern.h"

struct lock {
	struct lock_key key;
	u32 resource;
	bool same_namespace; /* Its process sees the ids that we see. */
	enum owner_form form;
	u64 end_tick; /* Of the holds that have been sent. */
};

struct reading {
	struct lock_key key;
	u64 tick;
	u64 count;
	u32 owner; /* The word of a user lock. If it is 0, @holder is known. */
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
		const struct event *waiter, enum owner_form form)
{
	struct lock *lock = intern_entry(holds->locks, key);

	lock->resource = resource;
	lock->same_namespace = waiter->tid == waiter->ns_tid;
	lock->form = form;
}

void holds_add(struct holds *holds, const struct lock_key *key, u32 owner,
	       u64 tick, u64 count)
{
	struct reading reading = {
		.key = *key, .tick = tick, .count = count, .owner = owner
	};

	if (owner && count)
		g_array_append_val(holds->readings, reading);
}

void holds_read(struct holds *holds, const struct event *event)
{
	struct reading reading = { .key.address = event->lock,
				   .tick = event->tick,
				   .count = event->count };

	if (event->lock_kind == STACKSAMPLER_LOCK_WORD) {
		reading.key.tgid = event->tgid;
		holds_add(holds, &reading.key, event->value, event->tick,
			  event->count);
		return;
	}
	reading.holder = (struct thread_ref){ event->tid, event->tgid,
					      dictionary_string(holds->dict,
								event->name) };
	reading.outside = event->flags & STACKSAMPLER_F_OUTSIDE;
	g_array_append_val(holds->readings, reading);
}

static bool name_by_address(const struct holds *holds, const struct lock *lock,
			    struct reading *reading)
{
	const struct live_thread *live =
		thread_table_find_descriptor(holds->threads, lock->key.tgid,
					     reading->owner, reading->tick);

	if (!live)
		return false;
	/*
	 * Most of libc's locks have no owner, and other data follows them. That may
	 * point into a descriptor and, if the lock is a descriptor's own, at one.
	 */
	if (lock->form == OWNER_PTHREAD &&
	    (!live_thread_may_be(live, reading->owner) ||
	     thread_table_find_descriptor(holds->threads, lock->key.tgid,
					  lock->key.address, reading->tick)))
		return false;
	reading->holder = live->ref;
	return true;
}

static bool has_thread(u32 tgid, u32 tid)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/task/%u", tgid, tid);

	return !access(path, F_OK);
}

static bool name_by_id(const struct holds *holds, const struct lock *lock,
		       struct reading *reading)
{
	u32 ns_tid = futex_owner_id(reading->owner);
	const struct live_thread *live =
		thread_table_find(holds->threads, lock->key.tgid, ns_tid);

	if (!ns_tid)
		return false;
	if (live) {
		reading->holder = live->ref;
		return true;
	}
	/*
	 * The holder is not sampled, or has died holding the lock. If a private lock
	 * names a thread of another process, it was copied by fork(), and that
	 * thread can do nothing about the copy.
	 */
	reading->holder.tid = ns_tid;
	reading->outside = lock->form == OWNER_ID ||
			   has_thread(lock->key.tgid, ns_tid);
	return lock->same_namespace;
}

static bool name_holder(const struct holds *holds, const struct lock *lock,
			struct reading *reading)
{
	if (!reading->owner)
		return true;
	if (lock->form == OWNER_ID || lock->form == OWNER_SIBLING_ID)
		return name_by_id(holds, lock, reading);
	return name_by_address(holds, lock, reading);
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
