/* SPDX-License-Identifier: GPL-2.0 */
/* Shares one descriptor among all the processes that have the same root. */
#ifndef SAMPCTL_FILES_ROOT_DIRECTORY_H
#define SAMPCTL_FILES_ROOT_DIRECTORY_H

#include "util/types.h"

/* A directory in one mount. Any thread may use it. */
struct root_directory;

/*
 * Returns NULL and sets errno. If too many are open already, and not @keep_open,
 * the directory is within reach only while a process has it as its root.
 */
struct root_directory *root_directory_get(const char *path, bool keep_open);
void root_directory_put(struct root_directory *directory);

/* Never 0, and never used for another directory. */
u64 root_directory_id(const struct root_directory *directory);

/* An O_PATH descriptor or -1. @tgid is a process that had this root. */
int root_directory_open(const struct root_directory *directory, u32 tgid);
void root_directory_close(const struct root_directory *directory, int fd);

#endif
