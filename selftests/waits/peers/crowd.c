// SPDX-License-Identifier: GPL-2.0
/*
 * crowd PROCESSES DESCRIPTORS: starts so many processes with so many pipes, sockets
 * and files each, and prints how long the finders of peers then take.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

#include "lib/scratch.h"
#include "util/clock.h"
#include "waits/peers/cast.h"

static void hold_descriptors(int count, int ready)
{
	int ends[2];

	for (int i = 0; i < count; i += 5) {
		must(pipe(ends));
		must(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
		must(open("/dev/null", O_RDONLY));
	}
	close_range(0, STDERR_FILENO, 0);
	close(ready);
	pause();
}

static void start_crowd(int processes, int descriptors)
{
	int ready[2];

	must(pipe(ready));
	for (int i = 0; i < processes; i++) {
		if (!actor_fork("crowd", FDS(ready[1])))
			hold_descriptors(descriptors, ready[1]);
	}
	close(ready[1]);
	read_byte(ready[0]);
}

static void measure(const char *what, pid_t waiter, u32 finders)
{
	u64 start_ns = now_ns(), cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	const char *text = answer(waiter, finders);

	printf("%-16s %5" PRIu64 " ms, %5" PRIu64 " ms of CPU  %s\n", what,
	       (now_ns() - start_ns) / NSEC_PER_MSEC,
	       (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns) / NSEC_PER_MSEC,
	       text);
}

int main(int argc, char **argv)
{
	const char *path = scratch_file("lock", "", 0);
	int listener, client, lock, ends[2];

	if (argc != 3)
		g_error("usage: crowd PROCESSES DESCRIPTORS");
	start_crowd((int)strtol(argv[1], NULL, 10),
		    (int)strtol(argv[2], NULL, 10));
	must(pipe(ends));
	listener = bound_socket("127.0.0.1", SOCK_STREAM);
	client = connected_socket(listener);
	lock = must(open(path, O_RDWR));
	actor("taker", FDS(lock), must(flock(lock, LOCK_EX)); close(lock));
	actor("peer", FDS(ends[1], listener, lock));

	measure("pipe", actor("waiter", FDS(ends[0]), read_byte(ends[0])),
		FIND_PEER);
	measure("TCP", actor("waiter", FDS(client), read_byte(client)),
		FIND_PEER);
	measure("inherited flock",
		actor("waiter", NO_FDS, flock(must(open(path, O_RDWR)), LOCK_EX)),
		FIND_FILE_LOCK);
	return 0;
}
