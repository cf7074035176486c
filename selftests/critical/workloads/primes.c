// SPDX-License-Identifier: GPL-2.0
/*
 * A client asks a server process the same question again and again, and the
 * server works the answer out each time. Fixed, it remembers the answer.
 */
#include <sys/socket.h>

#include "critical/fix.h"

#define REQUESTS 400
#define LIMIT 20000

static int sockets[2];

static FRAME int count_primes(int limit)
{
	int count = 0;

	for (int n = 2; n < limit; n++) {
		int divisor = 2;

		while (divisor * divisor <= n && n % divisor)
			divisor++;
		count += divisor * divisor > n;
	}
	return count;
}

static FRAME void *serve(void *unused)
{
	int limit, last = 0, count = 0;

	while (recv(sockets[1], &limit, sizeof(limit), 0) == sizeof(limit)) {
		if (!fixed || limit != last)
			count = count_primes(limit);
		last = limit;
		must(send(sockets[1], &count, sizeof(count), 0) == sizeof(count));
	}
	return unused;
}

static FRAME void *ask(void *unused)
{
	for (int i = 0; i < REQUESTS; i++) {
		int number = LIMIT;

		must(send(sockets[0], &number, sizeof(number), 0) ==
		     sizeof(number));
		must(recv(sockets[0], &number, sizeof(number), 0) ==
		     sizeof(number));
		sleep_for(3 * MSEC); /* It stands for showing the answer. */
	}
	return unused;
}

int main(int argc, char **argv)
{
	fixed = number_arg(argc, argv, 1);
	must(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets));
	spawn_process("server", serve, NULL);
	run_pool("client", ask, 1);
}
