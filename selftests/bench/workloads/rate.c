// SPDX-License-Identifier: GPL-2.0
/*
 * rate {pingpong|threads|spin} IDLE_THREADS
 *
 * For each number on its input, works for that many milliseconds and prints the
 * operations per second. In between it sleeps, so a tool can attach at leisure.
 */
#include "workload.h"

static int ping[2], pong[2];

static FRAME void *echo(void *unused)
{
	char byte;

	while (read(ping[0], &byte, 1) == 1)
		must(write(pong[1], &byte, 1) == 1);
	return unused;
}

static FRAME void trade_byte(void)
{
	char byte = 0;

	must(write(ping[1], &byte, 1) == 1);
	must(read(pong[0], &byte, 1) == 1);
}

static FRAME void *do_nothing(void *unused)
{
	return unused;
}

static FRAME void create_and_join(void)
{
	pthread_t thread;

	must(!pthread_create(&thread, NULL, do_nothing, NULL));
	pthread_join(thread, NULL);
}

static FRAME void spin(void)
{
	asm volatile(".rept 1000; nop; .endr");
}

static FRAME void *idle(void *unused)
{
	(void)unused;
	park();
}

static double measure(void (*operation)(void), long long length)
{
	long long start = now_ns(), elapsed;
	long count = 0;

	do {
		for (int i = 0; i < 64; i++, count++)
			operation();
		elapsed = now_ns() - start;
	} while (elapsed < length);
	return (double)count * SEC / (double)elapsed;
}

int main(int argc, char **argv)
{
	void (*operation)(void) = spin;
	char line[32];

	for (long n = number_arg(argc, argv, 2); n > 0; n--)
		spawn("idle", idle, NULL);
	if (!strcmp(argv[1], "pingpong")) {
		must(!pipe(ping) && !pipe(pong));
		spawn("echo", echo, NULL);
		operation = trade_byte;
	} else if (!strcmp(argv[1], "threads")) {
		operation = create_and_join;
	}
	ready();
	while (fgets(line, sizeof(line), stdin)) {
		printf("%.1f\n",
		       measure(operation, strtol(line, NULL, 10) * MSEC));
		fflush(stdout);
	}
}
