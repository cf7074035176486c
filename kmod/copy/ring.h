/* SPDX-License-Identifier: GPL-2.0 */
/* The ring buffer that holds events until the reader drains them. */
#ifndef _SS_RING_H
#define _SS_RING_H

#include <linux/spinlock.h>

/*
 * A queue of entries of any size, with many writers and one reader. Writers
 * have interrupts off. They hold @lock only to move @head, and fill their
 * entries side by side; the reader stops at the first that is not committed.
 *
 * All CPUs share one ring, so that events come out in the order in which they
 * happened, and so that a burst on one CPU can use all of the memory.
 */
struct ss_ring {
	raw_spinlock_t lock;
	u32 size; /* A power of two. */
	void *data;
	u64 head;
	u64 tail; /* Moved only by the reader. */
};

int ss_ring_init(struct ss_ring *ring, u32 size);
void ss_ring_deinit(struct ss_ring *ring);

void *ss_ring_reserve(struct ss_ring *ring, u32 size);
/* @size may be less than was reserved. */
void ss_ring_commit(struct ss_ring *ring, void *entry, u32 size);

/* The oldest entry, if it is committed. It stays until it is consumed. */
void *ss_ring_peek(struct ss_ring *ring);
void ss_ring_consume(struct ss_ring *ring);

static inline u64 ss_ring_used(const struct ss_ring *ring)
{
	u64 tail = READ_ONCE(ring->tail);

	return READ_ONCE(ring->head) - tail;
}

#endif
