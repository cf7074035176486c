/* SPDX-License-Identifier: GPL-2.0 */
/* The buffer that holds events until the reader drains them, in order. */
#ifndef _SS_BUFFER_H
#define _SS_BUFFER_H

#include <linux/percpu.h>

#include "copy/ring.h"

#define SS_MAX_SHARED_RINGS 4

/*
 * A CPU writes to a ring of its own. What does not fit there goes to the first of
 * the shared rings that has room, so a burst on one CPU can use most of the memory,
 * and only a burst makes CPUs share a lock. The buffer grows by adding a shared ring.
 *
 * The reader merges the rings by stamp. A stamp is the time, raised if need be
 * above that of the entry which it must follow. The order of a thread's events
 * therefore holds even if the clock is coarse, or differs between CPUs.
 */
struct ss_buffer {
	struct ss_ring __percpu *local;
	u32 size;
	u32 limit;
	unsigned int nr_shared;
	struct ss_ring shared[SS_MAX_SHARED_RINGS];

	/* The reader's: the rings with an entry up to @cut, by their oldest. */
	struct rb_root_cached unread;
	u64 cut;
};

/*
 * The first shared ring gets at least @min_shared bytes of @size. Returns -ENOSPC
 * if the buffers of all sessions would take too much of memory.
 */
int ss_buffer_init(struct ss_buffer *buffer, u32 size, u32 limit, u32 min_shared);
void ss_buffer_deinit(struct ss_buffer *buffer);

/* The last resort of every CPU. Its use tells how full the buffer is. */
static inline const struct ss_ring *ss_buffer_last(const struct ss_buffer *buffer)
{
	/* Pairs with ss_buffer_grow(). */
	return &buffer->shared[smp_load_acquire(&buffer->nr_shared) - 1];
}

/* The size of the ring that the buffer would grow by, or 0 if it is at its limit. */
u32 ss_buffer_growth(const struct ss_buffer *buffer);
/* May sleep. Only one task calls it. A failure ends the growth for good. */
void ss_buffer_grow(struct ss_buffer *buffer);

/*
 * As for a ring, on one CPU and with interrupts off. Committing returns the ring
 * that has the entry.
 */
void *ss_buffer_reserve(struct ss_buffer *buffer, u32 size, u64 *stamp);
struct ss_ring *ss_buffer_commit(struct ss_buffer *buffer, void *entry, u32 size);

/* Begins to read the entries that have been reserved so far. */
void ss_buffer_cut(struct ss_buffer *buffer);
/* The oldest of those. NULL if none is left, or if it is still being written. */
void *ss_buffer_peek(struct ss_buffer *buffer);
void ss_buffer_consume(struct ss_buffer *buffer);

static inline bool ss_buffer_read_to_cut(const struct ss_buffer *buffer)
{
	return RB_EMPTY_ROOT(&buffer->unread.rb_root);
}

/* Whether a CPU's ring, or the last, has more than so many eighths in use. */
bool ss_buffer_any_above(struct ss_buffer *buffer, unsigned int eighths);

#endif
