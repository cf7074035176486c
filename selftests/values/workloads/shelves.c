// SPDX-License-Identifier: GPL-2.0
/*
 * "picker" waits 18 ms for shelf 7 and then 2 ms for shelf 3, always at one stack.
 * Three "clerk" threads wait for ever at another, with orders 1, 2 and 2. The main
 * thread waits for a child process, which has a secret.
 */
#include <sys/wait.h>

#include "workload.h"

static volatile long sink;

static FRAME void fetch(int shelf, long long ns, long trip)
{
	sleep_for(ns);
	sink = shelf;
	sink = trip;
}

static FRAME void *pick(void *unused)
{
	outrank_sampler();
	for (long trip = 0;; trip++)
		fetch(trip % 2 ? 3 : 7, trip % 2 ? 2 * MSEC : 18 * MSEC, trip);
	return unused;
}

static FRAME void fill_order(long order_id, double price)
{
	pause();
	sink = order_id * (long)price;
}

static FRAME void *serve(void *order)
{
	fill_order((long)order, 12.5);
	return NULL;
}

static FRAME void keep(long secret)
{
	pause();
	sink = secret;
}

int main(void)
{
	if (!fork()) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		keep(271828);
	}
	spawn("picker", pick, NULL);
	spawn("clerk", serve, (void *)1);
	spawn("clerk", serve, (void *)2);
	spawn("clerk", serve, (void *)2);
	ready();
	wait(NULL);
}
