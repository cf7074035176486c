// SPDX-License-Identifier: GPL-2.0
/* Forks the command, and holds it back until the session has started. */
#include "collect/child.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNALLED 128

static G_NORETURN void run(int channel, char **argv, bool keep_stdout)
{
	int error;
	char go;

	prctl(PR_SET_NAME, basename(argv[0]));
	if (keep_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (write(channel, "", 1) != 1 || read(channel, &go, 1) != 1)
		_exit(EXIT_FAILED);
	execvp(argv[0], argv);
	error = errno;
	send(channel, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

bool child_init(struct child *child, char **argv, bool keep_stdout, GError **err)
{
	int ends[2];
	char named;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return fail(err, "cannot run %s: %m", argv[0]);
	*child = (struct child){ fork(), argv[0], ends[0] };
	if (!child->pid) {
		close(ends[0]);
		run(ends[1], argv, keep_stdout);
	}
	close(ends[1]);
	if (child->pid > 0 && read(child->channel, &named, 1) == 1)
		return true;
	fail(err, "cannot run %s: %m", argv[0]);
	close(child->channel);
	child->pid = 0;
	return false;
}

bool child_release(struct child *child, GError **err)
{
	int error;

	send(child->channel, "", 1, MSG_NOSIGNAL);
	if (TEMP_FAILURE_RETRY(read(child->channel, &error, sizeof(error))) ==
	    sizeof(error))
		return fail(err, "cannot run %s: %s", child->name,
			    strerror(error));
	return true;
}

int child_wait(struct child *child)
{
	int status = 0;

	close(child->channel);
	TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
	return WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) :
				     WEXITSTATUS(status);
}
