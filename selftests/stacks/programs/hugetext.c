// SPDX-License-Identifier: GPL-2.0
/*
 * hugetext [memfd]: replaces its whole segment of code with a copy, as loaders of
 * huge pages do, and waits in that. With $BRIEF it exits after 300 ms.
 */
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile int served;

static __attribute__((noinline)) void await_order(void)
{
	puts("ready");
	fflush(stdout);
	served = getenv("BRIEF") ? usleep(300000) : (int)sleep(1000);
}

static __attribute__((noinline)) void serve_table(void)
{
	await_order();
	served++;
}

static int move_code(struct dl_phdr_info *program, size_t size, void *in_file)
{
	const Elf64_Phdr *phdr = program->dlpi_phdr;
	int fd = in_file ? memfd_create("huge", 0) : -1;
	unsigned long start;
	char *copy;

	while (phdr->p_type != PT_LOAD || !(phdr->p_flags & PF_X))
		phdr++;
	start = (program->dlpi_addr + phdr->p_vaddr) & -getpagesize();
	size = program->dlpi_addr + phdr->p_vaddr + phdr->p_memsz - start;
	if (in_file && ftruncate(fd, size))
		abort();
	copy = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
		    in_file ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, fd, 0);
	memcpy(copy, (void *)start, size);
	if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) ==
		    MAP_FAILED ||
	    mprotect((void *)start, size, PROT_READ | PROT_EXEC))
		abort();
	return 1;
}

int main(int argc, char **argv)
{
	(void)argc;
	dl_iterate_phdr(move_code, argv[1]);
	serve_table();
	return !served;
}
