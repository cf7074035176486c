/* SPDX-License-Identifier: GPL-2.0 */
/* The mounts that a process sees, from its mountinfo. No mount is touched. */
#ifndef SAMPCTL_WAITS_FINDERS_MOUNT_TABLE_H
#define SAMPCTL_WAITS_FINDERS_MOUNT_TABLE_H

#include <glib.h>
#include <sys/types.h>

#include "util/types.h"

struct mount {
	u32 id; /* Unique on the machine, across namespaces. */
	dev_t device; /* Of its superblock, and so not always a block device. */
	char *root; /* The directory of the file system that it shows. */
	char *point;
	char *type;
	char *source;
	char **options; /* Of the superblock. */
};

/* Both return an array of struct mount *, which is empty on failure. */
GPtrArray *mount_table_parse(const char *mountinfo);
GPtrArray *mount_table_read(u32 pid);

/* These return NULL if there is none. */
const struct mount *mount_by_id(const GPtrArray *table, u32 id);

/* Of several, the one that shows most of the file system. */
const struct mount *mount_by_device(const GPtrArray *table, dev_t device);

/* @path is absolute, and has no symbolic link, "." or "..". */
const struct mount *mount_by_path(const GPtrArray *table, const char *path);

/* What follows "@name=" among the options, or "" for a bare @name. */
const char *mount_option(const struct mount *mount, const char *name);

/* Whether its files have no storage behind them, as with tmpfs and procfs. */
bool mount_is_in_memory(const struct mount *mount);

/* Whether @path is @dir, or lies in it. */
bool path_is_within(const char *path, const char *dir);

#endif
