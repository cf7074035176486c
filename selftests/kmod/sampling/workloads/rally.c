// SPDX-License-Identifier: GPL-2.0
/* Two threads, each with a CPU of its own, wake each other through a futex. */
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "workload.h"

static atomic_int turn;

static FRAME void volley(int me)
{
	while (turn != me)
		syscall(SYS_futex, &turn, FUTEX_WAIT_PRIVATE, !me, NULL);
	turn = !me;
	syscall(SYS_futex, &turn, FUTEX_WAKE_PRIVATE, 1);
}

static void *play(void *side)
{
	int me = !!side;
	cpu_set_t cpu;

	CPU_ZERO(&cpu);
	CPU_SET(me, &cpu);
	must(!sched_setaffinity(0, sizeof(cpu), &cpu));
	for (;;)
		volley(me);
	return NULL;
}

int main(void)
{
	/* A page fault would be a true uninterruptible wait. */
	must(!mlockall(MCL_CURRENT | MCL_FUTURE));
	spawn("left", play, NULL);
	spawn("right", play, &turn);
	ready();
	park();
}
