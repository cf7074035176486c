// SPDX-License-Identifier: GPL-2.0
/*
 * reap COMMAND...: runs a test, and then kills every process that it left behind.
 * The status is the command's, or 1 if a process outlives SIGKILL.
 *
 * As a subreaper this process adopts the test's orphans, whatever session they
 * have moved to. It signals only its own children, whose ids cannot be reused
 * until it has waited for them, so it cannot hit a stranger.
 */
#include <dirent.h>
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A minute or more. Rounds are counted, as the clock of a guest can leap. */
#define MAX_ROUNDS 1200
#define ROUND_US 50000

static bool is_child(pid_t pid)
{
	siginfo_t info;

	return !waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT);
}

static void kill_children(void)
{
	DIR *proc = opendir("/proc");
	const struct dirent *entry;

	if (!proc)
		err(EXIT_FAILURE, "/proc");
	while ((entry = readdir(proc))) {
		pid_t pid = strtol(entry->d_name, NULL, 10);

		if (pid > 0 && is_child(pid))
			kill(pid, SIGKILL);
	}
	closedir(proc);
}

/* Waits for the children that have ended, and tells whether any is left. */
static bool has_children(void)
{
	pid_t pid;

	do
		pid = waitpid(-1, NULL, WNOHANG);
	while (pid > 0);
	return !pid;
}

/* Each round kills one generation, and adopts the next. */
static void kill_descendants(void)
{
	for (int round = 0; has_children(); round++) {
		if (round == MAX_ROUNDS)
			errx(EXIT_FAILURE,
			     "a process of the test outlived SIGKILL");
		kill_children();
		usleep(ROUND_US);
	}
}

int main(int argc, char **argv)
{
	pid_t test, ended;
	int status;

	if (argc < 2)
		errx(2, "usage: reap COMMAND...");
	if (prctl(PR_SET_CHILD_SUBREAPER, 1))
		err(EXIT_FAILURE, "cannot become a subreaper");
	test = fork();
	if (test < 0)
		err(EXIT_FAILURE, "fork");
	if (!test) {
		execv(argv[1], &argv[1]);
		err(127, "%s", argv[1]);
	}
	/* Ctrl-C ends the test, and leaves this process to clean up. */
	signal(SIGINT, SIG_IGN);
	do
		ended = wait(&status);
	while (ended > 0 && ended != test);
	if (ended < 0)
		err(EXIT_FAILURE, "wait");
	kill_descendants();
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
