// SPDX-License-Identifier: GPL-2.0
/* Detaches by forking, while the parent waits to hear of success. */
#include "util/detach.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static G_NORETURN void linger(pid_t pid, int fd)
{
	int status = 0;
	char started;

	if (read(fd, &started, 1) == 1)
		_exit(EXIT_DONE);
	waitpid(pid, &status, 0);
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED);
}

int detach_begin(GError **err)
{
	int ends[2];
	pid_t pid = pipe2(ends, O_CLOEXEC) ? -1 : fork();

	if (pid < 0) {
		fail(err, "cannot detach: %m");
		return -1;
	}
	close(ends[pid ? 1 : 0]);
	if (pid)
		linger(pid, ends[0]);
	setsid();
	return ends[1];
}

void detach_finish(int fd)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	fflush(NULL);
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		dup2(null, stream);
	close(null);
	dprintf(fd, "\n");
	close(fd);
}
