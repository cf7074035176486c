/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the files of /proc, and picks fields out of them. */
#ifndef SAMPCTL_UTIL_PROC_FILE_H
#define SAMPCTL_UTIL_PROC_FILE_H

#include <glib.h>

#include "util/types.h"

/* The text of a file below /proc, to be freed; or NULL. */
char *proc_read(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* The entries of a directory below /proc that are numbers, as u32. Never NULL. */
GArray *proc_list(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* What follows "@key:" and its blanks on the first such line of @text, or NULL. */
const char *proc_field(const char *text, const char *key);

/* That field as a number, or 0. */
u64 proc_number(const char *text, const char *key, int base);

/* The path of a descriptor of ours, to be freed; or NULL. */
char *proc_fd_path(int fd);

/* Cuts off the mark that /proc puts on the path of a removed file, if it is there. */
bool proc_strip_deleted(char *path);

#endif
