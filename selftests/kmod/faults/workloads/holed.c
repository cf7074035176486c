// SPDX-License-Identifier: GPL-2.0
/*
 * Sleeps below a frame whose page has an empty page table entry, as a page has
 * while the kernel copies or migrates it.
 */
#include <stdint.h>
#include <sys/mman.h>

#include "workload.h"

/* Keeps the frames of the functions below on pages of their own. */
#define GAP (128 * 1024)

static FRAME void inner(uintptr_t frame)
{
	uintptr_t page = getpagesize();

	must(!madvise((void *)((frame & -page) - page), 3 * page, MADV_DONTNEED));
	ready();
	park();
}

static FRAME void vanished(void)
{
	void *volatile gap = alloca(GAP);

	(void)gap;
	inner((uintptr_t)__builtin_frame_address(0));
}

int main(void)
{
	void *volatile gap = alloca(GAP);

	(void)gap;
	vanished();
}
