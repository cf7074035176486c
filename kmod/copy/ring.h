/* SPDX-License-Identifier: GPL-2.0 */
/* A ring of entries, each with a timestamp that orders it among all rings. */
#ifndef _SS_RING_H
#define _SS_RING_H

#include <linux/cache.h>
#include <linux/rbtree.h>
#include <linux/spinlock.h>

/*
 * A queue of entries of any size, with one reader. Writers have interrupts off.
 * They hold @lock only to move @head, and fill their entries afterwards.
 */
struct ss_ring {
	raw_spinlock_t lock;
	u32 size; /* A power of two, or 0. */
	void *data;
	u64 head;
	u64 stamp; /* Each new entry gets a greater one. */

	/* Only the reader writes the rest. */
	u64 tail ____cacheline_aligned;
	u64 oldest; /* The stamp of the entry at @tail, as of ss_ring_seek(). */
	struct rb_node node;
} ____cacheline_aligned;

int ss_ring_init(struct ss_ring *ring, u32 size, int node);
void ss_ring_deinit(struct ss_ring *ring);

/* The entry's stamp is greater than @stamp, and is returned there. */
void *ss_ring_reserve(struct ss_ring *ring, u32 size, u64 *stamp);
/* @size may be less than was reserved. */
void ss_ring_commit(struct ss_ring *ring, void *entry, u32 size);

/* Makes every entry that is yet to be reserved come after @stamp. */
void ss_ring_fence(struct ss_ring *ring, u64 stamp);

/* Finds the oldest entry, and returns false if there is none. */
bool ss_ring_seek(struct ss_ring *ring);
/* That entry, if it is committed. It stays until it is consumed. */
void *ss_ring_peek(struct ss_ring *ring);
void ss_ring_consume(struct ss_ring *ring);

static inline bool ss_ring_holds(const struct ss_ring *ring, const void *entry)
{
	return (unsigned long)entry - (unsigned long)ring->data < ring->size;
}

/* Whether more than so many eighths are in use. */
static inline bool ss_ring_above(const struct ss_ring *ring, unsigned int eighths)
{
	u64 tail = READ_ONCE(ring->tail);

	return (s64)(READ_ONCE(ring->head) - tail) > ring->size / 8 * eighths;
}

#endif
