// SPDX-License-Identifier: GPL-2.0
/*
 * wakers DIRECTORY
 *
 * Threads that are named for what wakes them. "bystander" is always on the CPU,
 * so it is the task that interrupts find. DIRECTORY is on a file system that
 * asks a device about everything, as 9p does.
 */
#include <sys/vfs.h>

#include "workload.h"

static int from_thread[2], from_process[2];

static FRAME void *read_bytes(void *fd)
{
	char byte;

	while (read(*(int *)fd, &byte, 1) == 1)
		;
	return NULL;
}

static FRAME void *write_bytes(void *fd)
{
	do
		sleep_for(50 * MSEC);
	while (write(*(int *)fd, "", 1) == 1);
	return NULL;
}

static FRAME void *nap(void *unused)
{
	for (;;)
		sleep_for(50 * MSEC);
	return unused;
}

static FRAME void *ask_device(void *directory)
{
	struct statfs answer;

	while (!statfs(directory, &answer))
		;
	return NULL;
}

static FRAME void *stand_by(void *unused)
{
	for (;;)
		spin_for(SEC);
	return unused;
}

int main(int argc, char **argv)
{
	must(argc == 2);
	must(!pipe(from_thread) && !pipe(from_process));
	spawn_process("outsider", write_bytes, &from_process[1]);
	spawn("insider", write_bytes, &from_thread[1]);
	spawn("by-thread", read_bytes, &from_thread[0]);
	spawn("by-process", read_bytes, &from_process[0]);
	spawn("by-timer", nap, NULL);
	spawn("by-device", ask_device, argv[1]);
	spawn("bystander", stand_by, NULL);
	ready();
	park();
}
