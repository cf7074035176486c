// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread blocks 32 KiB deep, while the register in which Go keeps its goroutine
 * points at words that are like a goroutine's bounds but for one thing. The thread is
 * named after that thing. For "nothing", they put the top within 4 KiB.
 */
#include <sys/syscall.h>

#include "workload.h"

#define SIZE 8192

static const char *const flaws[] = { "nothing", "size",	     "alignment",
				     "guard",	"elsewhere", "unmapped" };

static FRAME void block(const char *flaw)
{
	unsigned long here = (unsigned long)__builtin_frame_address(0);
	unsigned long high = (here + 2048) & -2048UL;
	unsigned long g[] = { high - SIZE, high, high - SIZE + 928 };
	long shift = !strcmp(flaw, "alignment") ? 64 :
		     !strcmp(flaw, "elsewhere") ? 2 * SIZE :
						  0;
	void *address = strcmp(flaw, "unmapped") ? g : (void *)(1UL << 20);

	for (size_t i = 0; i < COUNT_OF(g); i++)
		g[i] += shift;
	if (!strcmp(flaw, "size"))
		g[1] += 2048;
	if (!strcmp(flaw, "guard"))
		g[2] = 0;
	for (;;)
#ifdef __x86_64__
		asm volatile("mov %0, %%r14; mov %1, %%eax; syscall"
			     :
			     : "r"(address), "i"(SYS_pause)
			     : "r14", "rax", "rcx", "r11", "memory");
#else
		asm volatile("mov x28, %0; mov x8, %1; mov x0, 0; mov x1, 0;"
			     "mov x2, 0; mov x3, 0; svc 0"
			     :
			     : "r"(address), "i"(SYS_ppoll)
			     : "x28", "x8", "x0", "x1", "x2", "x3", "memory");
#endif
}

static FRAME void *descend(void *flaw)
{
	char ballast[32 << 10];

	explicit_bzero(ballast, sizeof(ballast));
	block(flaw);
	return NULL;
}

int main(void)
{
	for (size_t i = 0; i < COUNT_OF(flaws); i++)
		spawn(flaws[i], descend, (void *)flaws[i]);
	sleep_for(100 * MSEC);
	ready();
	park();
}
