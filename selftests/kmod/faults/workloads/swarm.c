// SPDX-License-Identifier: GPL-2.0
/*
 * swarm THREADS: each spends half of its time in many short waits, and the other
 * half in one long wait. They start at even steps through that cycle. SIGUSR1 ends
 * it, with a JSON object: the share that the short waits had since SIGUSR2.
 */
#include "workload.h"

#define NAP (25 * MSEC)
#define NAPS 20
#define CYCLE (2 * NAPS * NAP)

/* The sum over the threads of each phase's ends, less its beginnings. */
static struct total {
	_Atomic long long time;
	_Atomic long inside;
} napping, resting;

static void enter(struct total *phase, struct total *left)
{
	long long now = now_ns();

	if (left) {
		left->time += now;
		left->inside--;
	}
	phase->time -= now;
	phase->inside++;
}

static double spent(const struct total *phase)
{
	return (double)(phase->time + phase->inside * now_ns());
}

static FRAME void short_waits(void)
{
	for (int i = 0; i < NAPS; i++)
		sleep_for(NAP);
}

static FRAME void long_wait(long long length)
{
	sleep_for(length);
}

static FRAME void *live(void *delay)
{
	enter(&resting, NULL);
	for (long long rest = (long)delay;; rest = NAPS * NAP) {
		long_wait(rest);
		enter(&napping, &resting);
		short_waits();
		enter(&resting, &napping);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	long count = number_arg(argc, argv, 1);
	double naps = 0, rests = 0;
	sigset_t signals;
	int number;

	sigfillset(&signals);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	for (long i = 0; i < count; i++)
		spawn("member", live, (void *)(long)(CYCLE * i / count));
	/* It must read the totals when told to, however long the queue is. */
	outrank_sampler();
	sleep_for(CYCLE);
	ready();
	while (!sigwait(&signals, &number) && number == SIGUSR2) {
		naps = spent(&napping);
		rests = spent(&resting);
	}
	naps = spent(&napping) - naps;
	rests = spent(&resting) - rests;
	fprintf(stderr, "{\"share\":%f}\n", naps / (naps + rests));
	return 0;
}
