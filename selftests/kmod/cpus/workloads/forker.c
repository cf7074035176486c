// SPDX-License-Identifier: GPL-2.0
/*
 * The thread "patterned" computes below pages of stack that have no zero in them.
 * The main thread forks and writes to those pages, so the kernel keeps copying them.
 */
#include <sys/wait.h>

#include "workload.h"

#define PAGE 4096
#define PAGES 16

static volatile char *_Atomic pattern;

static FRAME void *compute(void *unused)
{
	char pages[PAGES * PAGE];

	memset(pages, 'x', sizeof(pages));
	pattern = pages;
	for (;;)
		spin_for(SEC);
	return unused;
}

static void *wait_for_end(void *unused)
{
	park();
	return unused;
}

int main(void)
{
	spawn("patterned", compute, NULL);
	while (!pattern)
		sleep_for(MSEC);
	ready();
	for (;;) {
		pid_t child = spawn_process("copy", wait_for_end, NULL);

		for (int i = 0; i < PAGES; i++)
			pattern[i * PAGE] = 'x';
		kill(child, SIGKILL);
		waitpid(child, NULL, 0);
	}
}
