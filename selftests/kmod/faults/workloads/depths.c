// SPDX-License-Identifier: GPL-2.0
/*
 * Threads with "deep" and "shallow" stacks wake every 2 ms. After SIGUSR1, one that
 * is called "stuck" joins them, and never wakes.
 */
#include "workload.h"

#define THREADS_OF_A_KIND 4
#define DEPTH (24 * 1024)

static FRAME void *nap(void *unused)
{
	for (;;)
		sleep_for(2 * MSEC);
	return unused;
}

static FRAME void *descend(void *forever)
{
	char ballast[DEPTH];

	explicit_bzero(ballast, sizeof(ballast));
	if (forever)
		park();
	return nap(ballast);
}

int main(void)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	for (int i = 0; i < THREADS_OF_A_KIND; i++) {
		spawn("deep", descend, NULL);
		spawn("shallow", nap, NULL);
	}
	await_go();
	spawn("stuck", descend, "forever");
	park();
}
