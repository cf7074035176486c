// SPDX-License-Identifier: GPL-2.0
/* A direct-mapped cache, keyed by all the addresses of a kernel stack. */
#include "collect/kernel_stacks.h"

#include <string.h>

u32 *kernel_stacks_slot(struct kernel_stacks *stacks, const struct event *event)
{
	bool exact = event->flags & STACKSAMPLER_F_EXACT;
	size_t size = event->nr_frames * sizeof(*event->frames);
	struct recent_kernel_stack *recent;
	u64 hash = 0;

	if (event->nr_frames > KERNEL_STACKS_DEPTH)
		return NULL;
	for (u32 i = 0; i < event->nr_frames; i++)
		hash = 3 * hash + event->frames[i];
	recent = &stacks->recent[hash_bits(hash, KERNEL_STACKS_BITS)];
	if (recent->generation != stacks->generation ||
	    recent->exact != exact || recent->nr_frames != event->nr_frames ||
	    memcmp(recent->frames, event->frames, size) != 0) {
		recent->generation = stacks->generation;
		recent->nr_frames = event->nr_frames;
		recent->exact = exact;
		recent->id = 0;
		memcpy(recent->frames, event->frames, size);
	}
	return &recent->id;
}
