// SPDX-License-Identifier: GPL-2.0
/*
 * herd THREADS SECONDS: so long after SIGUSR1, one call wakes that many threads called
 * "early", and then one from another function wakes as many called "late". Both calls
 * have the same arguments and the same depth. Then the process exits.
 */
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>

#include "workload.h"

static int gate;
static atomic_long arrived, passed;

static void *wait_at_gate(void *unused)
{
	arrived++;
	must(!syscall(SYS_futex, &gate, FUTEX_WAIT_PRIVATE, 0, NULL));
	passed++;
	park();
	return unused;
}

static void gather(const char *name, long count)
{
	long before = arrived;

	for (long i = 0; i < count; i++)
		spawn(name, wait_at_gate, NULL);
	do
		sleep_for(100 * MSEC);
	while (arrived < before + count);
	sleep_for(100 * MSEC);
}

static FRAME void open_for_early(long count)
{
	must(syscall(SYS_futex, &gate, FUTEX_WAKE_PRIVATE, count, 0, 0, 0) ==
	     count);
}

static FRAME void open_for_late(long count)
{
	must(syscall(SYS_futex, &gate, FUTEX_WAKE_PRIVATE, count, 0, 0, 0) ==
	     count);
}

int main(int argc, char **argv)
{
	long count = number_arg(argc, argv, 1);
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	gather("early", count);
	gather("late", count);
	/* So that neither the woken nor the sampler come between the calls. */
	outrank_sampler();
	await_go();
	/* Every waiter has its own capture by then, which leaves room for wakers. */
	sleep_for(number_arg(argc, argv, 2) * SEC);
	open_for_early(count);
	open_for_late(count);
	while (passed < 2 * count)
		sleep_for(100 * MSEC);
	return EXIT_SUCCESS;
}
