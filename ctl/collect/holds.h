/* SPDX-License-Identifier: GPL-2.0 */
/* Turns readings of a lock's owner into hold records. */
#ifndef SAMPCTL_COLLECT_HOLDS_H
#define SAMPCTL_COLLECT_HOLDS_H

#include "collect/thread_table.h"
#include "waits/futex.h"

/*
 * A reading may come before the wait that names its lock, or before its holder's
 * first sample, so readings are kept until a drain is complete.
 */
struct holds;

/* Where a lock names its owner: in the memory of @tgid, or with 0 the kernel's. */
struct lock_key {
	u64 address;
	u64 tgid;
};

struct holds *holds_create(struct dictionary *dict, struct sink *sink,
			   const struct thread_table *threads);
void holds_destroy(struct holds *holds);

/* The resource that the lock stands for, or 0. */
u32 holds_resource(const struct holds *holds, const struct lock_key *key);

/*
 * @waiter is an event of a thread that waits for the lock. @form is that of a user
 * lock's owner word.
 */
void holds_bind(struct holds *holds, const struct lock_key *key, u32 resource,
		const struct event *waiter, enum owner_form form);

/* A HOLD event. */
void holds_read(struct holds *holds, const struct event *event);

/* The word that names the lock's holder was @owner at these ticks. */
void holds_add(struct holds *holds, const struct lock_key *key, u32 owner,
	       u64 tick, u64 count);

/* Sends the records, and adds holders that are not sampled to @outsiders. */
void holds_flush(struct holds *holds, GHashTable *outsiders);

#endif
