/* SPDX-License-Identifier: GPL-2.0 */
/* Guards a file while a recording is written to it. */
#ifndef SAMPCTL_RECORDING_LIVE_FILE_H
#define SAMPCTL_RECORDING_LIVE_FILE_H

#include "util/error.h"
#include "util/types.h"

/*
 * A file is live while its writer holds an flock() on it. No sampctl replaces,
 * renames or deletes a live file of another.
 */
bool file_is_live(const char *path);

/* Fails if the file at @path is live. */
bool live_file_refuse(const char *path, GError **err);

/* Creates a private live file as mkostemp() does. Returns -1 with errno set. */
int live_file_create(char *temp_path);

/* Renames @temp_path to @path, and what was at @path to @old_path. */
bool live_file_publish(const char *temp_path, const char *path,
		       const char *old_path, GError **err);

/* The absolute path that the file has now, or NULL if it has none. */
char *live_file_path(int fd);

/*
 * Fails if any of the @size bytes written to @fd are lost: the file was removed
 * or truncated, or the disk refused them. It waits for no disk. A file that was
 * removed is first copied to the temporary directory, and the error says where.
 */
bool live_file_verify(int fd, const char *name, u64 size, GError **err);

#endif
