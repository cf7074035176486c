// SPDX-License-Identifier: GPL-2.0
/*
 * throng THREADS: each has 22 KiB of stack in frames of 1 KiB, and wakes every 5 ms
 * to go down another of 16 call paths. So it has run, and moved, at each tick.
 */
#include "workload.h"

#define LEVELS 22
#define FORKS 4
#define FRAME_SIZE 1024

static void descend(unsigned int path, int level);

static FRAME void step_aside(unsigned int path, int level)
{
	descend(path, level);
}

static FRAME void descend(unsigned int path, int level)
{
	char ballast[FRAME_SIZE - 16];

	asm volatile("" : : "r"(ballast) : "memory");
	if (level == 1)
		sleep_for(5 * MSEC);
	else if (level <= FORKS + 1 && path >> (level - 2) & 1)
		step_aside(path, level - 1);
	else
		descend(path, level - 1);
}

static FRAME void *serve(void *unused)
{
	for (unsigned int path = 0;; path++)
		descend(path, LEVELS);
	return unused;
}

int main(int argc, char **argv)
{
	for (long count = number_arg(argc, argv, 1); count; count--)
		spawn("deep", serve, NULL);
	ready();
	park();
}
