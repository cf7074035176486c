// SPDX-License-Identifier: GPL-2.0
/* Starts each command through /bin/sh, with GLib. */
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/process.h"

static int shell_status(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

struct outcome *run(const char *fmt, ...)
{
	g_autofree char *line = format_arguments(fmt);
	struct outcome *outcome = g_new0(struct outcome, 1);
	char **argv = (char *[]){ "/bin/sh", "-c", line, NULL };
	g_autoptr(GError) err = NULL;
	int status;

	g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL,
		     &outcome->out, &outcome->err, &status, &err);
	g_assert_no_error(err);
	outcome->status = shell_status(status);
	return outcome;
}

void outcome_free(struct outcome *outcome)
{
	g_free(outcome->out);
	g_free(outcome->err);
	g_free(outcome);
}

json_t *run_json(const char *fmt, ...)
{
	g_autofree char *line = format_arguments(fmt);
	g_autoptr(outcome_t) outcome = run("%s", line);
	json_error_t error;
	json_t *json;

	if (outcome->status) {
		printf("# %s: status %d: %s\n", line, outcome->status,
		       outcome->err);
		return NULL;
	}
	json = json_loads(outcome->out, 0, &error);
	if (!json)
		printf("# %s: line %d: %s\n", line, error.line, error.text);
	return json;
}

static void die_with_parent(void *data G_GNUC_UNUSED)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static pid_t start(const char *directory, const char *command, int *output)
{
	g_autofree char *line = g_strconcat("exec ", directory, command, NULL);
	char **argv = (char *[]){ "/bin/sh", "-c", line, NULL };
	g_autoptr(GError) err = NULL;
	pid_t pid;

	g_spawn_async_with_pipes(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
				 die_with_parent, NULL, &pid, NULL, output,
				 NULL, &err);
	g_assert_no_error(err);
	return pid;
}

pid_t spawn(const char *fmt, ...)
{
	g_autofree char *command = format_arguments(fmt);

	return start("", command, NULL);
}

pid_t spawn_workload(const char *fmt, ...)
{
	g_autofree char *command = format_arguments(fmt);
	int output;
	pid_t pid = start("'" BUILD_DIR "'/", command, &output);
	char c;

	/* The pipe stays open, so that the workload may go on printing. */
	do {
		if (read(output, &c, 1) != 1)
			g_error("%s ended before it was ready", command);
	} while (c != '\n');
	return pid;
}

pid_t spawn_spinner(void)
{
	pid_t pid = fork();

	g_assert_cmpint(pid, >=, 0);
	if (pid)
		return pid;
	die_with_parent(NULL);
	for (;;)
		;
}

int finish(pid_t pid, int signal)
{
	int status;

	kill(pid, signal);
	if (waitpid(pid, &status, 0) != pid)
		g_error("%d is no child of this test", pid);
	return shell_status(status);
}
