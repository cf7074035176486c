// SPDX-License-Identifier: GPL-2.0
/* Detaches by forking, while the parent waits to hear of success. */
#include "util/detach.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <syslog.h>
#include <unistd.h>

#define PREFIX "sampctl: "

static G_NORETURN void exit_once_started(pid_t pid, int fd)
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
		exit_once_started(pid, ends[0]);
	setsid();
	return ends[1];
}

/* @line is not terminated. The log adds the name of the program itself. */
static ssize_t log_line(void *session, const char *line, size_t size)
{
	g_autofree char *copy = g_strndup(line, size);
	const char *text = g_strchomp(copy);

	if (g_str_has_prefix(text, PREFIX))
		text += strlen(PREFIX);
	syslog(g_str_has_prefix(text, "warning: ") ? LOG_WARNING : LOG_ERR,
	       "session %u: %s", GPOINTER_TO_UINT(session), text);
	return (ssize_t)size;
}

static void send_errors_to_log(u32 session)
{
	FILE *log = fopencookie(GUINT_TO_POINTER(session), "w",
				(cookie_io_functions_t){ .write = log_line });

	if (!log)
		return;
	openlog("sampctl", LOG_PID, LOG_DAEMON);
	setvbuf(log, NULL, _IOLBF, 0);
	stderr = log;
}

void detach_finish(int fd, u32 session)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	fflush(NULL);
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		dup2(null, stream);
	close(null);
	send_errors_to_log(session);
	dprintf(fd, "\n");
	close(fd);
}
