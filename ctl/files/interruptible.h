/* SPDX-License-Identifier: GPL-2.0 */
/* Opens a file in a way that the user can interrupt. */
#ifndef SAMPCTL_FILES_INTERRUPTIBLE_H
#define SAMPCTL_FILES_INTERRUPTIBLE_H

#include "files/file_root.h"

/*
 * file_root_open() for the main thread, which could not handle signals while
 * blocked on a file system that never answers. A slow file system cannot be
 * told from a dead one, so there is no timeout: only the user's interrupt ends
 * the wait (see job_run_interruptible()). After that, every call fails.
 */
int open_interruptible(struct file_root *root, const char *path, uid_t uid,
		       enum file_root_flags flags, struct stat *st);

#endif
