// SPDX-License-Identifier: GPL-2.0
/*
 * After SIGUSR1, overlapping threads live for various times, busy or asleep.
 * Prints a JSON object for each, with bounds on its life in milliseconds.
 */
#include "workload.h"

#define LIVES 20

static struct life {
	bool busy;
	long long length;
	pthread_t parent;
} lives[LIVES];

static FRAME void *live(void *arg)
{
	const struct life *life = arg;

	if (life->busy)
		spin_for(life->length);
	else
		sleep_for(life->length);
	/* Or it could be preempted after its id is gone, and outlive the bound. */
	outrank_sampler();
	return (void *)(long)gettid();
}

static void *time_life(void *arg)
{
	const struct life *life = arg;
	long long start = now_ns();
	void *tid;

	pthread_join(spawn("mayfly", live, arg), &tid);
	/* A thread wakes its joiner some way before its end. */
	while (!tgkill(getpid(), (pid_t)(long)tid, 0))
		sleep_for(200 * USEC);
	fprintf(stderr, "{\"tid\":%ld,\"least_ms\":%lld,\"most_ms\":%lld}\n",
		(long)tid, life->length / MSEC, (now_ns() - start) / MSEC + 1);
	return NULL;
}

int main(void)
{
	await_go();
	for (int i = 0; i < LIVES; i++) {
		lives[i].busy = i % 4 == 0;
		lives[i].length = (i + 1) * 10 * MSEC;
		lives[i].parent = spawn("parent", time_life, &lives[i]);
		sleep_for(37 * MSEC);
	}
	for (int i = 0; i < LIVES; i++)
		pthread_join(lives[i].parent, NULL);
}
