// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a CPU from going idle, and makes way at once for any other task. A plain loop,
 * even of the lowest priority, keeps the CPU until the next tick once it has it.
 */
#include <sched.h>

int main(void)
{
	while (!sched_yield())
		;
	return 1;
}
