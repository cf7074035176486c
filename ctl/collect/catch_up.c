// SPDX-License-Identifier: GPL-2.0
/* Raises the main thread's priority, and puts the backlog into huge pages. */
#include "collect/catch_up.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Among hundreds of busy threads, a fair share of a CPU is too little. */
#define BEHIND_NICE (-5)
#define HUGE_PAGE_SIZE (2U << 20)
/* How much the heap, which holds the events, grows at once. The first is glibc's. */
#define USUAL_HEAP_STEP (128 << 10)
#define BEHIND_HEAP_STEP (16 << 20)

void catch_up_init(struct catch_up *catch_up, int main_nice)
{
	catch_up->main_tid = gettid();
	catch_up->main_nice = main_nice;
	catch_up->active = false;
}

void catch_up_begin(struct catch_up *catch_up)
{
	if (catch_up->active)
		return;
	setpriority(PRIO_PROCESS, catch_up->main_tid,
		    MIN(catch_up->main_nice, BEHIND_NICE));
	/* Faulting a stack's worth of small pages in costs as much as draining it. */
	prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0);
	mallopt(M_TOP_PAD, BEHIND_HEAP_STEP);
	/* After that, glibc no longer adapts these two by itself. */
	mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_SIZE);
	mallopt(M_TRIM_THRESHOLD, 2 * BEHIND_HEAP_STEP);
	catch_up->active = true;
}

void catch_up_end(struct catch_up *catch_up)
{
	if (!catch_up->active)
		return;
	mallopt(M_TOP_PAD, USUAL_HEAP_STEP);
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	setpriority(PRIO_PROCESS, catch_up->main_tid, catch_up->main_nice);
	catch_up->active = false;
}

GByteArray *catch_up_buffer(const struct catch_up *catch_up, guint size)
{
	GByteArray *buffer;
	void *bytes;

	if (!catch_up->active || size < 2 * HUGE_PAGE_SIZE ||
	    posix_memalign(&bytes, HUGE_PAGE_SIZE, size))
		return g_byte_array_sized_new(size);
	madvise(bytes, size, MADV_HUGEPAGE);
	buffer = g_byte_array_new_take(bytes, size);
	return g_byte_array_set_size(buffer, 0);
}
