// SPDX-License-Identifier: GPL-2.0
/*
 * For each number on its input, computes for that many milliseconds at the end
 * of one of 64 call paths, 12 to 24 frames deep, and then prints "done".
 */
#include "workload.h"

#define LEVELS 6

static void descend(unsigned int path, int level);

static FRAME void go_left(unsigned int path, int level)
{
	descend(path, level);
}

static FRAME void step_aside(unsigned int path, int level)
{
	go_left(path, level);
}

static FRAME void go_right(unsigned int path, int level)
{
	step_aside(path, level);
}

static FRAME void descend(unsigned int path, int level)
{
	if (level == LEVELS)
		spin_for(100 * USEC);
	else if (path >> level & 1)
		go_right(path, level + 1);
	else
		go_left(path, level + 1);
}

int main(void)
{
	char line[32];

	ready();
	while (fgets(line, sizeof(line), stdin)) {
		long long end = now_ns() + strtol(line, NULL, 10) * MSEC;

		for (unsigned int path = 0; now_ns() < end; path++)
			descend(path, 0);
		puts("done");
		fflush(stdout);
	}
}
