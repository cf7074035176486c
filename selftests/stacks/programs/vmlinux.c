// SPDX-License-Identifier: GPL-2.0
/* Stands in for a kernel, and as a relocatable object for a module. */
#define FRAME __attribute__((noipa))

long big_lock[4] = { 1 };

FRAME void _stext(void)
{
}

FRAME void relax(void)
{
	big_lock[1]++;
}

static inline __attribute__((always_inline)) void wait_for_it(void)
{
	relax();
	big_lock[2]++;
}

/* The kernel loads each section of a module at a place of its own. */
FRAME __attribute__((section(".sched.text"))) void take_lock(void)
{
	wait_for_it();
	big_lock[3]++;
}
