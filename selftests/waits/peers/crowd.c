// SPDX-License-Identifier: GPL-2.0
/*
 * crowd PROCESSES DESCRIPTORS FILE: starts so many processes with so many pipes,
 * sockets and files each, and prints what each finder then costs. FILE is made, and
 * has to be on a block device.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

#include "util/clock.h"
#include "waits/peers/cast.h"
#include "waits/rivals/answers.h"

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
	struct question question = question_about(waiter, finders);
	u64 start_ns = now_ns(), cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
	g_autofree char *text = answer_question(&question);

	printf("%-16s %5" PRIu64 " ms, %5" PRIu64 " ms of CPU  %s\n", what,
	       (now_ns() - start_ns) / NSEC_PER_MSEC,
	       (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns) / NSEC_PER_MSEC,
	       text);
}

/* The call of @waiter need only name a file on the disk. */
static void measure_rivals(pid_t waiter)
{
	measure("disk users", waiter,
		FIND_DEVICE | FIND_DISK_USERS | FIND_IO_LIMIT);
	measure("dirtiers", waiter, FIND_DEVICE | FIND_DIRTIERS);
	measure("journal users", waiter, FIND_DEVICE | FIND_JOURNAL_USERS);
	measure("memory limit", waiter, FIND_MEMORY_LIMIT);
	measure("CPU users", waiter, FIND_CPU_USERS | FIND_CPU_LIMIT);
}

int main(int argc, char **argv)
{
	int listener, client, lock, ends[2];
	pid_t waiter;

	if (argc != 4)
		g_error("usage: crowd PROCESSES DESCRIPTORS FILE");
	start_crowd((int)strtol(argv[1], NULL, 10),
		    (int)strtol(argv[2], NULL, 10));
	must(pipe(ends));
	listener = bound_socket("127.0.0.1", SOCK_STREAM);
	client = connected_socket(listener);
	lock = must(open(argv[3], O_RDWR | O_CREAT, 0600));
	actor("taker", FDS(lock), must(flock(lock, LOCK_EX)); close(lock));
	actor("peer", FDS(ends[1], listener, lock));

	measure("pipe", actor("waiter", FDS(ends[0]), read_byte(ends[0])),
		FIND_PEER);
	measure("TCP", actor("waiter", FDS(client), read_byte(client)),
		FIND_PEER);
	waiter = actor("waiter", NO_FDS,
		       flock(must(open(argv[3], O_RDWR)), LOCK_EX));
	measure("inherited flock", waiter, FIND_FILE_LOCK);
	measure_rivals(waiter);
	return 0;
}
