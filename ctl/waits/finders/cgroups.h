/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the cgroups whose limits apply to a thread, under cgroup v2 or v1. */
#ifndef SAMPCTL_WAITS_FINDERS_CGROUPS_H
#define SAMPCTL_WAITS_FINDERS_CGROUPS_H

#include "waits/finders/mount_table.h"

struct cgroup {
	char *path; /* As /proc/PID/cgroup has it. */
	char *dir; /* Where its files are. */
	bool v1;
};

/*
 * An array of struct cgroup *: that of the thread, and then its ancestors, as
 * far as they are mounted. @controller is "cpu", "memory" or "blkio".
 */
GPtrArray *cgroups_of(u32 tid, const char *controller);

/* The same, from the text of a /proc/PID/cgroup and from our mounts. */
GPtrArray *cgroups_parse(const char *text, const char *controller,
			 const GPtrArray *mounts);

/* The path of the first of them, to be freed, or NULL. */
char *cgroup_path_of(u32 tid, const char *controller);

/* The text of one of its files, to be freed, or NULL. */
char *cgroup_read(const struct cgroup *cgroup, const char *file);

/* The number that the file begins with. 0 for "max", -1, or no such file. */
u64 cgroup_number(const struct cgroup *cgroup, const char *file);

#endif
