// SPDX-License-Identifier: GPL-2.0
/* Raises the main thread's priority, and puts the backlog into huge pages. */
#include "collect/catch_up.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Among hundreds of busy threads, a fair share of a CPU is too little. */
#define BEHIND_NICE (-5)
/* A smaller buffer would waste most of a huge page. */
#define LEAST_HUGE_BUFFER (4 << 20)

void catch_up_init(struct catch_up *catch_up)
{
	catch_up->main_tid = gettid();
	catch_up->main_nice = getpriority(PRIO_PROCESS, catch_up->main_tid);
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
	catch_up->active = true;
}

void catch_up_end(struct catch_up *catch_up)
{
	if (!catch_up->active)
		return;
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	setpriority(PRIO_PROCESS, catch_up->main_tid, catch_up->main_nice);
	catch_up->active = false;
}

GByteArray *catch_up_buffer(const struct catch_up *catch_up, guint size)
{
	GByteArray *buffer = g_byte_array_sized_new(size);
	size_t offset = (size_t)buffer->data % getpagesize();

	if (catch_up->active && size >= LEAST_HUGE_BUFFER)
		madvise(buffer->data - offset, size, MADV_HUGEPAGE);
	return buffer;
}
