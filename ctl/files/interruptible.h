/* SPDX-License-Identifier: GPL-2.0 */
/* Opens a file in a way that the user can interrupt. */
#ifndef SAMPCTL_FILES_INTERRUPTIBLE_H
#define SAMPCTL_FILES_INTERRUPTIBLE_H

#include "files/file_root.h"

/*
 * file_root_open() for the main thread, which could not handle signals while
 * blocked on a file system that never answers. It gives up as job_wait() does,
 * with one warning. But a directory that the user named may be as slow as it
 * likes: only an interrupt ends that wait, and then every later call there fails.
 */
int open_interruptible(struct file_root *root, const char *path, uid_t uid,
		       enum file_root_flags flags, struct stat *st);

#endif
