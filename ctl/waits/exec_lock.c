// SPDX-License-Identifier: GPL-2.0
/*
 * exec closes descriptors with the lock held, and a close can hang. By then the
 * process has its new address space, in which there is no text yet.
 */
#include "waits/exec_lock.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum statm_field {
	SIZE,
	RESIDENT,
	SHARED,
	TEXT,
	NR_FIELDS
};

/* This runs for every process on the machine, so it makes only three calls. */
bool process_is_in_exec(u32 tid)
{
	char path[32], statm[128] = "", *at = statm;
	u64 pages[NR_FIELDS];
	ssize_t length;
	int fd;

	snprintf(path, sizeof(path), "/proc/%u/statm", tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return true;
	length = read(fd, statm, sizeof(statm) - 1);
	close(fd);
	for (int i = 0; i < NR_FIELDS; i++)
		pages[i] = strtoull(at, &at, 10);
	return length <= 0 || (pages[SIZE] && !pages[TEXT]);
}
