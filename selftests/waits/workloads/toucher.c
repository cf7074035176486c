// SPDX-License-Identifier: GPL-2.0
/*
 * toucher [FILE]
 *
 * After SIGUSR1, writes to 16 MiB of new memory or reads as much of a mapped
 * file, a page at a time. It makes no system call meanwhile.
 */
#include <fcntl.h>
#include <sys/mman.h>

#include "workload.h"

#define SIZE (16L << 20)

static FRAME void touch_pages(char *area, bool write)
{
	for (long at = 0; at < SIZE; at += 4096) {
		if (write)
			area[at] = 1;
		else
			asm volatile("" : : "r"(area[at]));
	}
}

int main(int argc, char **argv)
{
	int fd = argc > 1 ? open(argv[1], O_RDONLY) : -1;
	char *area = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | (argc > 1 ? 0 : MAP_ANONYMOUS), fd, 0);

	must(area != MAP_FAILED && !madvise(area, SIZE, MADV_RANDOM));
	await_go();
	touch_pages(area, argc == 1);
}
