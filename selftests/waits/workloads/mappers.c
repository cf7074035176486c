// SPDX-License-Identifier: GPL-2.0
/* "mapper" keeps meeting the mmap_lock that "protector" holds for writing. */
#include <sys/mman.h>

#include "workload.h"

#define HEAP_SIZE (512L << 20)

static void *map(size_t size, int flags)
{
	void *area = mmap(NULL, size, PROT_READ,
			  MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

	must(area != MAP_FAILED);
	return area;
}

static FRAME void *protect_heap(void *heap)
{
	for (;;) {
		mprotect(heap, HEAP_SIZE, PROT_NONE);
		mprotect(heap, HEAP_SIZE, PROT_READ);
	}
	return NULL;
}

static FRAME void *map_buffers(void *unused)
{
	for (;;) {
		munmap(map(4096, 0), 4096);
		sleep_for(MSEC);
	}
	return unused;
}

int main(void)
{
	/* Many page table entries, all of the one zero page. */
	must(!prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	spawn("protector", protect_heap, map(HEAP_SIZE, MAP_POPULATE));
	spawn("mapper", map_buffers, NULL);
	ready();
	park();
}
