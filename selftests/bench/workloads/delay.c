// SPDX-License-Identifier: GPL-2.0
/*
 * delay {running|waking}
 *
 * For each number on its input, watches the clock for that many milliseconds,
 * on 8 KiB of stack and ahead of every other task, and prints the count, median,
 * 99th percentile and maximum of the delays that it met, in nanoseconds.
 * A delay is a jump in the clock while running, or the lateness of a wake-up.
 * Those that coincide with the kernel's own tick are left out.
 */
#include <alloca.h>

#include "workload.h"

#define STACK_DEPTH 8192
#define LEAST_JUMP 1000
#define MAX_DELAYS 100000

static long long delays[MAX_DELAYS];
static int nr_delays;

static long long jiffy(void)
{
	return clock_ns(CLOCK_MONOTONIC_COARSE);
}

static void note(long long delay)
{
	if (nr_delays < MAX_DELAYS)
		delays[nr_delays++] = delay;
}

static FRAME void watch_running(long long end)
{
	while (now_ns() < end) {
		long long pause_at = now_ns() + 50 * MSEC;
		long long tick = jiffy(), older_tick = tick;
		long long last = now_ns(), step = 0;

		while (last < pause_at) {
			long long now, next_tick;

			asm volatile(".rept 200; nop; .endr");
			now = now_ns();
			next_tick = jiffy();
			if (now - last < LEAST_JUMP)
				step = now - last;
			else if (next_tick == older_tick)
				note(now - last - step);
			older_tick = tick;
			tick = next_tick;
			last = now;
		}
		/* Lets the sampler drain. */
		sleep_for(10 * MSEC);
	}
}

static FRAME void watch_waking(long long end)
{
	while (now_ns() < end) {
		/* Long enough to span a tick at 100 Hz, wherever they fall. */
		long long deadline = now_ns() + 20300 * USEC;

		sleep_until(deadline);
		note(now_ns() - deadline);
	}
}

static int compare(const void *a, const void *b)
{
	long long x = *(const long long *)a, y = *(const long long *)b;

	return (x > y) - (x < y);
}

static long long percentile(int percent)
{
	return nr_delays ? delays[(nr_delays - 1) * percent / 100] : 0;
}

static FRAME void *serve(void *running)
{
	char *top = (char *)pthread_self();
	char *sp = __builtin_frame_address(0);
	/* Leaves room for the frames of the watch and of the C library. */
	size_t size = STACK_DEPTH - (top - sp) - 256;
	struct sched_param priority = { .sched_priority = 50 };
	char line[32];

	explicit_bzero(alloca(size), size);
	explicit_bzero(delays, sizeof(delays));
	must(!pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority));
	ready();
	while (fgets(line, sizeof(line), stdin)) {
		long long end = now_ns() + strtol(line, NULL, 10) * MSEC;

		nr_delays = 0;
		(running ? watch_running : watch_waking)(end);
		qsort(delays, nr_delays, sizeof(*delays), compare);
		printf("%d %lld %lld %lld\n", nr_delays, percentile(50),
		       percentile(99), percentile(100));
		fflush(stdout);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	bool running = argc > 1 && !strcmp(argv[1], "running");

	pthread_join(spawn("watcher", serve, running ? argv : NULL), NULL);
}
