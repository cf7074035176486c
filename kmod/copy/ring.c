// SPDX-License-Identifier: GPL-2.0
/* Reserves, commits and consumes the entries of one ring. */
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
	u64 stamp;
	u8 entry[];
};

int ss_ring_init(struct ss_ring *ring, u32 size, int node)
{
	raw_spin_lock_init(&ring->lock);
	ring->size = size;
	ring->data = kvmalloc_node(size, GFP_KERNEL | __GFP_NOWARN, node);
	return ring->data ? 0 : -ENOMEM;
}

void ss_ring_deinit(struct ss_ring *ring)
{
	kvfree(ring->data);
}

static u32 ss_slot_size(u32 entry_size)
{
	return ALIGN(sizeof(struct ss_ring_slot) + entry_size,
		     sizeof(struct ss_ring_slot));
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
	slot->stamp = ring->stamp;
	/* Pairs with ss_ring_seek(), which must not see a stale header. */
	smp_store_release(&ring->head, ring->head + size);
	return slot;
}

void *ss_ring_reserve(struct ss_ring *ring, u32 size, u64 *stamp)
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
		*stamp = max(*stamp, ring->stamp) + 1;
		WRITE_ONCE(ring->stamp, *stamp);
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

void ss_ring_fence(struct ss_ring *ring, u64 stamp)
{
	raw_spin_lock_irq(&ring->lock);
	WRITE_ONCE(ring->stamp, max(ring->stamp, stamp));
	raw_spin_unlock_irq(&ring->lock);
}

bool ss_ring_seek(struct ss_ring *ring)
{
	/* Pairs with ss_ring_append(). */
	while (ring->tail != smp_load_acquire(&ring->head)) {
		struct ss_ring_slot *slot = ss_slot_at(ring, ring->tail);

		ring->oldest = slot->stamp;
		if (READ_ONCE(slot->state) != SS_SLOT_PADDING)
			return true;
		ss_ring_consume(ring);
	}
	return false;
}

void *ss_ring_peek(struct ss_ring *ring)
{
	struct ss_ring_slot *slot = ss_slot_at(ring, ring->tail);

	/* Pairs with ss_ring_commit(). */
	return smp_load_acquire(&slot->state) == SS_SLOT_COMMITTED ? slot->entry :
								     NULL;
}

void ss_ring_consume(struct ss_ring *ring)
{
	u64 tail = ring->tail + ss_slot_at(ring, ring->tail)->size;

	/* Pairs with ss_ring_reserve(). */
	smp_store_release(&ring->tail, tail);
}
