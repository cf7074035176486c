// SPDX-License-Identifier: GPL-2.0
/*
 * crowd PROCESSES FILE: starts so many idle processes, and prints what the finders
 * then cost for a write to FILE, which has to be on a block device.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/clock.h"
#include "waits/rivals/answers.h"

static pid_t start_idler(void)
{
	pid_t pid = fork();

	if (pid < 0)
		g_error("fork: %m");
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		pause();
	}
	return pid;
}

static void measure(const char *what, struct question question, u32 finders)
{
	u64 cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID), start_ns = now_ns();
	g_autofree char *text = NULL;

	question.finders = finders;
	text = answer_question(&question);
	printf("%-14s %5" PRIu64 " ms, %4" PRIu64 " ms of CPU  %s\n", what,
	       (now_ns() - start_ns) / NSEC_PER_MSEC,
	       (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns) / NSEC_PER_MSEC,
	       text);
}

int main(int argc, char **argv)
{
	struct question question = {
		.syscall = syscall_of(&(struct event){ .in_syscall = true,
						       .syscall = SYS_write }),
	};
	int fd = argc == 3 ? open(argv[2], O_RDWR | O_CREAT, 0600) : -1;

	if (fd < 0)
		g_error("usage: crowd PROCESSES FILE");
	question.args[0] = fd;
	for (long i = strtol(argv[1], NULL, 10); i > 0; i--)
		question.tid = question.tgid = start_idler();
	sleep(1);
	measure("device", question, FIND_DEVICE);
	measure("disk users", question,
		FIND_DEVICE | FIND_DISK_USERS | FIND_IO_LIMIT);
	measure("dirtiers", question, FIND_DEVICE | FIND_DIRTIERS);
	measure("journal users", question, FIND_DEVICE | FIND_JOURNAL_USERS);
	measure("memory limit", question, FIND_MEMORY_LIMIT);
	measure("CPU users", question, FIND_CPU_USERS | FIND_CPU_LIMIT);
	return 0;
}
