// SPDX-License-Identifier: GPL-2.0
/* Reserves, commits and consumes the entries of the ring buffer. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "copy/ring.h"

enum ss_slot_state {
	SS_SLOT_BUSY,
	SS_SLOT_COMMITTED,
	SS_SLOT_PADDING, /* Up to the end of the ring: entries never wrap. */
};

struct ss_ring_slot {
	u32 size; /* With this header. */
	u32 state;
	u8 entry[];
};

int ss_ring_init(struct ss_ring *ring, u32 size)
{
	raw_spin_lock_init(&ring->lock);
	ring->size = size;
	ring->data = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
	return ring->data ? 0 : -ENOMEM;
}

void ss_ring_deinit(struct ss_ring *ring)
{
	kvfree(ring->data);
}

static u32 ss_slot_size(u32 entry_size)
{
	return ALIGN(sizeof(struct ss_ring_slot) + entry_size, sizeof(u64));
}

static struct ss_ring_slot *ss_slot_at(const struct ss_ring *ring, u64 position)
{
	return ring->data + (position & (ring->size - 1));
}

static struct ss_ring_slot *ss_ring_append(struct ss_ring *ring, u32 size,
					   u32 state)
{
	struct ss_ring_slot *slot = ss_slot_at(ring, ring->head);

	lockdep_assert_held(&ring->lock);
	slot->size = size;
	slot->state = state;
	/* Pairs with ss_ring_peek(), which must not see a stale header. */
	smp_store_release(&ring->head, ring->head + size);
	return slot;
}

void *ss_ring_reserve(struct ss_ring *ring, u32 size)
{
	void *entry = NULL;
	u32 padding;
	u64 used;

	lockdep_assert_irqs_disabled();
	size = ss_slot_size(size);

	raw_spin_lock(&ring->lock);
	padding = ring->size - (ring->head & (ring->size - 1));
	if (padding >= size)
		padding = 0;
	/* Pairs with ss_ring_consume(): the reader is done with this room. */
	used = ring->head - smp_load_acquire(&ring->tail);
	if (used + padding + size <= ring->size) {
		if (padding)
			ss_ring_append(ring, padding, SS_SLOT_PADDING);
		entry = ss_ring_append(ring, size, SS_SLOT_BUSY)->entry;
	}
	raw_spin_unlock(&ring->lock);
	return entry;
}

void ss_ring_commit(struct ss_ring *ring, void *entry, u32 size)
{
	struct ss_ring_slot *slot = entry - sizeof(*slot);
	u32 spare = slot->size - ss_slot_size(size);

	if (spare) {
		raw_spin_lock(&ring->lock);
		/* Only the newest slot can give room back. */
		if (ss_slot_at(ring, ring->head - slot->size) == slot) {
			WRITE_ONCE(ring->head, ring->head - spare);
			slot->size -= spare;
		}
		raw_spin_unlock(&ring->lock);
	}
	/* Pairs with ss_ring_peek(), and publishes the entry. */
	smp_store_release(&slot->state, SS_SLOT_COMMITTED);
}

void *ss_ring_peek(struct ss_ring *ring)
{
	/* Pairs with ss_ring_append(). */
	while (ring->tail != smp_load_acquire(&ring->head)) {
		struct ss_ring_slot *slot = ss_slot_at(ring, ring->tail);
		/* Pairs with ss_ring_commit(). */
		u32 state = smp_load_acquire(&slot->state);

		if (state != SS_SLOT_PADDING)
			return state == SS_SLOT_COMMITTED ? slot->entry : NULL;
		ss_ring_consume(ring);
	}
	return NULL;
}

void ss_ring_consume(struct ss_ring *ring)
{
	u64 tail = ring->tail + ss_slot_at(ring, ring->tail)->size;

	/* Pairs with ss_ring_reserve(). */
	smp_store_release(&ring->tail, tail);
}
