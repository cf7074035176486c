// SPDX-License-Identifier: GPL-2.0
/* Divides the memory among the rings, picks one for each entry, and merges them. */
#include <linux/cpumask.h>
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/topology.h>

#include "copy/buffer.h"

/* A smaller ring would ask for a drain at every capture. */
#define SS_MIN_LOCAL_SIZE SZ_64K
/* Each shared ring is this many times the size of the one before, if that fits. */
#define SS_GROWTH 4
/* It is added only if this many times its size is available. */
#define SS_SPARE_MEMORY 4

/* Buffers cannot be reclaimed, so all together are kept to a third of memory. */
static atomic_long_t ss_buffer_bytes;

static bool ss_buffer_charge(u32 size)
{
	if (atomic_long_add_return(size, &ss_buffer_bytes) >> PAGE_SHIFT <=
	    totalram_pages() / 3)
		return true;
	atomic_long_sub(size, &ss_buffer_bytes);
	return false;
}

int ss_buffer_init(struct ss_buffer *buffer, u32 size, u32 limit, u32 min_shared)
{
	u32 each = size / 2 / roundup_pow_of_two(num_online_cpus());
	u32 left = each >= SS_MIN_LOCAL_SIZE && size / 2 >= min_shared ?
			   size / 2 :
			   0;
	int cpu, err;

	buffer->size = size;
	buffer->limit = limit;
	buffer->nr_shared = 1;
	buffer->local = alloc_percpu(struct ss_ring);
	if (!buffer->local)
		return -ENOMEM;
	if (!ss_buffer_charge(size)) {
		free_percpu(buffer->local);
		return -ENOSPC;
	}
	err = ss_ring_init(&buffer->shared[0], size - left, NUMA_NO_NODE);

	/* A CPU that comes online later has only the shared rings. */
	for_each_possible_cpu(cpu) {
		u32 own = cpu_online(cpu) ? min(each, left) : 0;

		left -= own;
		if (!err)
			err = ss_ring_init(per_cpu_ptr(buffer->local, cpu), own,
					   cpu_to_node(cpu));
	}
	if (err)
		ss_buffer_deinit(buffer);
	return err;
}

void ss_buffer_deinit(struct ss_buffer *buffer)
{
	int i;

	for_each_possible_cpu(i)
		ss_ring_deinit(per_cpu_ptr(buffer->local, i));
	for (i = 0; i < buffer->nr_shared; i++)
		ss_ring_deinit(&buffer->shared[i]);
	free_percpu(buffer->local);
	atomic_long_sub(buffer->size, &ss_buffer_bytes);
}

u32 ss_buffer_growth(const struct ss_buffer *buffer)
{
	const struct ss_ring *last = ss_buffer_last(buffer);
	u32 room = READ_ONCE(buffer->limit) - READ_ONCE(buffer->size);

	if (room < last->size || last == &buffer->shared[SS_MAX_SHARED_RINGS - 1])
		return 0;
	return min_t(u32, rounddown_pow_of_two(room), SS_GROWTH * last->size);
}

static bool ss_buffer_add_ring(struct ss_buffer *buffer, u32 size)
{
	/* No sample is worth waking the OOM killer. */
	if (si_mem_available() < SS_SPARE_MEMORY * (long)(size >> PAGE_SHIFT) ||
	    !ss_buffer_charge(size))
		return false;
	if (!ss_ring_init(&buffer->shared[buffer->nr_shared], size, NUMA_NO_NODE))
		return true;
	atomic_long_sub(size, &ss_buffer_bytes);
	return false;
}

void ss_buffer_grow(struct ss_buffer *buffer)
{
	u32 size = ss_buffer_growth(buffer);

	if (!size || !ss_buffer_add_ring(buffer, size)) {
		WRITE_ONCE(buffer->limit, buffer->size);
		return;
	}
	WRITE_ONCE(buffer->size, buffer->size + size);
	/* Pairs with ss_buffer_last(). */
	smp_store_release(&buffer->nr_shared, buffer->nr_shared + 1);
}

void *ss_buffer_reserve(struct ss_buffer *buffer, u32 size, u64 *stamp)
{
	void *entry = ss_ring_reserve(this_cpu_ptr(buffer->local), size, stamp);
	struct ss_ring *ring;

	for (ring = buffer->shared; !entry && ring <= ss_buffer_last(buffer);
	     ring++)
		entry = ss_ring_reserve(ring, size, stamp);
	return entry;
}

struct ss_ring *ss_buffer_commit(struct ss_buffer *buffer, void *entry, u32 size)
{
	struct ss_ring *ring = this_cpu_ptr(buffer->local),
		       *next = buffer->shared;

	while (!ss_ring_holds(ring, entry))
		ring = next++;
	ss_ring_commit(ring, entry, size);
	return ring;
}

/* Ties go by address, so that a new cut finds a half-sent entry first again. */
static bool ss_ring_is_older(struct rb_node *a, const struct rb_node *b)
{
	u64 left = rb_entry(a, struct ss_ring, node)->oldest;
	u64 right = rb_entry(b, struct ss_ring, node)->oldest;

	return left != right ? left < right : a < b;
}

static void ss_buffer_queue(struct ss_buffer *buffer, struct ss_ring *ring)
{
	if (ss_ring_seek(ring) && ring->oldest <= buffer->cut)
		rb_add_cached(&ring->node, &buffer->unread, ss_ring_is_older);
}

static void ss_buffer_cut_ring(struct ss_buffer *buffer, struct ss_ring *ring)
{
	ss_ring_fence(ring, buffer->cut);
	ss_buffer_queue(buffer, ring);
}

/*
 * The rings are looked at one after another. The fences keep an entry from
 * slipping into one that was passed, while its successor is found in another.
 */
void ss_buffer_cut(struct ss_buffer *buffer)
{
	struct ss_ring *ring;
	int cpu;

	buffer->unread = RB_ROOT_CACHED;
	for (ring = buffer->shared; ring <= ss_buffer_last(buffer); ring++)
		buffer->cut = max(buffer->cut, READ_ONCE(ring->stamp));
	for_each_possible_cpu(cpu)
		buffer->cut =
			max(buffer->cut,
			    READ_ONCE(per_cpu_ptr(buffer->local, cpu)->stamp));

	for_each_possible_cpu(cpu)
		ss_buffer_cut_ring(buffer, per_cpu_ptr(buffer->local, cpu));
	/* These come last, in case one is added meanwhile. */
	for (ring = buffer->shared; ring <= ss_buffer_last(buffer); ring++)
		ss_buffer_cut_ring(buffer, ring);
}

static struct ss_ring *ss_buffer_oldest(struct ss_buffer *buffer)
{
	return rb_entry_safe(rb_first_cached(&buffer->unread), struct ss_ring,
			     node);
}

void *ss_buffer_peek(struct ss_buffer *buffer)
{
	struct ss_ring *ring = ss_buffer_oldest(buffer);

	return ring ? ss_ring_peek(ring) : NULL;
}

void ss_buffer_consume(struct ss_buffer *buffer)
{
	struct ss_ring *ring = ss_buffer_oldest(buffer);

	rb_erase_cached(&ring->node, &buffer->unread);
	ss_ring_consume(ring);
	ss_buffer_queue(buffer, ring);
}

bool ss_buffer_any_above(struct ss_buffer *buffer, unsigned int eighths)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		if (ss_ring_above(per_cpu_ptr(buffer->local, cpu), eighths))
			return true;
	}
	return ss_ring_above(ss_buffer_last(buffer), eighths);
}
