/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_FILES_INTERRUPTIBLE_H
#define SAMPCTL_FILES_INTERRUPTIBLE_H

#include "files/file_root.h"

/*
 * origin_open() for the main thread, which a file system that never answers would
 * keep from its signals. Slow and dead look alike, so only the user gives up: see
 * job_see_through(). From then on, nothing more is opened.
 */
int open_interruptible(struct file_root *root, const char *path, uid_t uid,
		       enum file_root_flags flags, struct stat *st);

#endif
