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
	struct root_directory *directory; /* Shared by all who have that root. */
	u32 tgid; /* 0 if it is not a process's root. */
	uid_t uid;
	gid_t gid;
	u32 inner_tgid; /* In the process's own PID namespace. */
	bool named_by_user; /* As with --symfs. */
};

/* Returns NULL if the thread is gone. Does not take its mmap_lock. */
struct file_root *file_root_of_thread(u32 tid);

/* A directory that the user named, or "/". Returns NULL and sets errno. */
struct file_root *file_root_of_directory(const char *path);

struct file_root *file_root_get(struct file_root *root);
void file_root_put(struct file_root *root);

/* Equal for two roots in which each path leads to the same file. 0 for NULL. */
u64 file_root_id(const struct file_root *root);

enum file_root_flags {
	FILE_ROOT_NO_SYMLINK = 1 << 0, /* As the last component. */
	FILE_ROOT_HANDLE = 1 << 1, /* Return an O_PATH descriptor. */
};

/*
 * Opens @path for reading if it is a regular file that @uid could read too.
 * Nothing else is ever opened, so no FIFO blocks and no driver is called.
 * Returns a descriptor, or -1 with errno set. The main thread uses
 * open_interruptible() instead.
 */
int file_root_open(const struct file_root *root, const char *path, uid_t uid,
		   enum file_root_flags flags, struct stat *st);

/* The same for a path that is trusted to lead where it should. */
int open_regular(const char *path, struct stat *st);

/* Trades an O_PATH descriptor, or -1, for one that reads the same regular file. */
int reopen_regular(int handle, struct stat *st);

#endif
