/* SPDX-License-Identifier: GPL-2.0 */
/* Opens a target's files inside its root directory, with its permissions. */
#ifndef SAMPCTL_FILES_FILE_ROOT_H
#define SAMPCTL_FILES_FILE_ROOT_H

#include <sys/stat.h>

#include "util/types.h"

/*
 * The root directory and the credentials of a process. sampctl runs as root and
 * the target chooses the paths, so a path could lead to a file that the target
 * may not read. Each such path is therefore opened through a file_root. It
 * never changes, and any thread may hold a reference.
 */
struct file_root {
	int fd; /* The root directory, opened with O_PATH. */
	uid_t uid;
	gid_t gid;
	u32 inner_tgid; /* In the process's own PID namespace. */
};

/* Returns NULL if the thread is gone. Takes none of its locks. */
struct file_root *file_root_of_thread(u32 tid);

/* A directory that the user named, or "/". Returns NULL and sets errno. */
struct file_root *file_root_of_directory(const char *path);

struct file_root *file_root_get(struct file_root *root);
void file_root_put(struct file_root *root);

enum file_root_flags {
	FILE_ROOT_NO_SYMLINK = 1 << 0, /* As the last component. */
};

/*
 * Opens @path for reading if it is a regular file that @uid could read too.
 * Nothing else is ever opened, so no FIFO blocks and no driver is called.
 * Returns a descriptor, or -1. The main thread uses open_interruptible()
 * instead.
 */
int file_root_open(const struct file_root *root, const char *path, uid_t uid,
		   enum file_root_flags flags, struct stat *st);

/* The same for a path that is trusted to lead where it should. */
int open_regular(const char *path, struct stat *st);

#endif
