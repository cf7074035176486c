/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the very file that a process has mapped, without opening it for reading. */
#ifndef SAMPCTL_FILES_FILE_ORIGIN_H
#define SAMPCTL_FILES_FILE_ORIGIN_H

#include "files/file_root.h"
#include "util/job.h"

/* What the kernel says of a mapped file. */
struct file_id {
	u64 device;
	u64 inode;
	char *path;
};

/* Where a file was seen mapped. */
struct file_origin {
	struct file_id id;
	u32 tid;
	u64 start;
	u64 end;
	u64 seen_ns;
	struct file_root *root; /* May be NULL. */
};

/* The copy owns its path and its root. */
struct file_origin file_origin_copy(const struct file_origin *origin);
void file_origin_clear(struct file_origin *copy);

/* A text that is equal for equal files, to be freed. */
char *file_id_key(const struct file_id *id);

/* A replacement often reuses the inode number, so check the file's time too. */
bool written_since(const struct stat *st, u64 time_ns);

/*
 * These run in @job, and return an O_PATH descriptor, or -1 with errno set. It is
 * ENOENT if the file is not there, and ETIMEDOUT if its file system hangs.
 */

/* Works for a deleted file and in any namespace, but only while it is mapped. */
int file_origin_by_mapping(const struct file_origin *origin, struct job *job);

/* Needs no lock of the process, and works after it has gone. */
int file_origin_by_path(const struct file_origin *origin, struct job *job);

/*
 * A job that blocks in open() or read() takes up a descriptor. When many are
 * blocked, this waits for the thread's mmap_lock without one.
 */
void await_mmap_lock(u32 tid);

/* job_needs() for the file's file system. Sets errno. */
bool file_origin_may_ask(const struct file_origin *origin, struct job *job);

#endif
