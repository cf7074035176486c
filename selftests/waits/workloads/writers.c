// SPDX-License-Identifier: GPL-2.0
/*
 * writers FILE {shared|own} [outside]
 *
 * After SIGUSR1, "rotate" writes to FILE, and a little later three "logger"
 * threads do. If the first write blocks, the others queue behind it: on the
 * mutex of the file position if the descriptor is shared, and otherwise on the
 * inode's rwsem if the file system takes that first, as overlayfs does.
 * With "outside", rotate is another process.
 */
#include <fcntl.h>

#include "workload.h"

#define LOGGERS 3

static FRAME void *append(void *fd)
{
	must(write(*(int *)fd, "entry\n", 6) == 6);
	return NULL;
}

int main(int argc, char **argv)
{
	int fds[1 + LOGGERS];

	if (argc < 3)
		errx(2, "usage: writers FILE {shared|own} [outside]");
	for (int i = 0; i <= LOGGERS; i++) {
		if (i && !strcmp(argv[2], "shared"))
			fds[i] = fds[0];
		else
			fds[i] = open(argv[1], O_WRONLY | O_CREAT, 0600);
		must(fds[i] >= 0);
	}
	await_go();
	if (argc > 3)
		spawn_process("rotate", append, &fds[0]);
	else
		spawn("rotate", append, &fds[0]);
	sleep_for(100 * MSEC);
	for (int i = 1; i <= LOGGERS; i++)
		spawn("logger", append, &fds[i]);
	park();
}
