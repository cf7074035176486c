/* SPDX-License-Identifier: GPL-2.0 */
/* The paths of cgroups in the hierarchy of cgroup v2. */
#ifndef SAMPCTL_COLLECT_CGROUP_PATHS_H
#define SAMPCTL_COLLECT_CGROUP_PATHS_H

#include "recording/dictionary.h"

struct cgroup_paths;

struct cgroup_paths *cgroup_paths_create(struct dictionary *dict);
void cgroup_paths_destroy(struct cgroup_paths *paths);

/* A string, or 0 if the cgroup is gone or not mounted here. */
u32 cgroup_paths_find(struct cgroup_paths *paths, u64 id);

/*
 * What the user wrote, as /proc/PID/cgroup would have it: with a slash in front,
 * and without the mount point. To be freed.
 */
char *cgroup_path_from_user(const char *text);

#endif
