// SPDX-License-Identifier: GPL-2.0
/*
 * The same calls for every toolchain: outer, middle (inlined) and inner, from
 * main and from a thread. With an argument, main alone is busy in libc instead.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))

static struct {
	long calls;
	pthread_mutex_t lock;
} shared = { .lock = PTHREAD_MUTEX_INITIALIZER };

static FRAME void inner(long seconds)
{
	struct timespec time = { .tv_sec = seconds };

	nanosleep(&time, NULL);
	shared.calls++;
}

static inline __attribute__((always_inline)) void middle(long seconds)
{
	inner(seconds + 1);
	shared.calls++;
}

static FRAME void outer(long seconds)
{
	middle(seconds + 2);
	shared.calls++;
}

static FRAME void *worker(void *seconds)
{
	for (;;)
		outer((long)seconds);
	return NULL;
}

static int compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static FRAME void churn(size_t size)
{
	const char *words[] = { "pear", "fig", "lime" };
	char *text = __builtin_alloca(size);
	struct timespec resolution;

	/* In the vDSO. Reading the time there would retry when single-stepped. */
	clock_getres(CLOCK_MONOTONIC, &resolution);
	qsort(words, 3, sizeof(*words), compare);
	snprintf(text, size, "%s %d", words[0], 7);
	pthread_mutex_lock(&shared.lock);
	shared.calls += strtol(text + 4, NULL, 10);
	pthread_mutex_unlock(&shared.lock);
}

int main(int argc, char **argv)
{
	size_t size = strlen(argv[0]) + 16;
	pthread_t thread;

	if (argc > 1)
		churn(size);
	else
		pthread_create(&thread, NULL, worker, (void *)(1000L * argc));
	printf("ready %p\n", (void *)&shared.lock);
	fflush(stdout);
	while (argc > 1)
		churn(size);
	for (;;)
		outer(1000L * argc);
}
