/* SPDX-License-Identifier: GPL-2.0 */
/* A command that sampctl runs, to sample it from its first instruction on. */
#ifndef SAMPCTL_COLLECT_CHILD_H
#define SAMPCTL_COLLECT_CHILD_H

#include <sys/types.h>

#include "util/error.h"

struct child {
	pid_t pid;
	const char *name;
	int channel; /* Releases the child, and returns the errno of its exec. */
};

/* Forks a process that waits. With @keep_stdout, it writes to standard error. */
bool child_init(struct child *child, char **argv, bool keep_stdout, GError **err);

/* Lets the child run its command. If that fails, child_wait() gives 126 or 127. */
bool child_release(struct child *child, GError **err);

/* Returns its status as a shell would. One that was not released runs nothing. */
int child_wait(struct child *child);

#endif
