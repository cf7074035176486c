// SPDX-License-Identifier: GPL-2.0
/* Goes through /proc/PID/map_files or by the path, and checks what is there. */
#include "files/file_origin.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/fd_limit.h"
#include "util/proc_file.h"

struct file_origin file_origin_copy(const struct file_origin *origin)
{
	struct file_origin copy = *origin;

	copy.id.path = g_strdup(origin->id.path);
	file_root_get(copy.root);
	return copy;
}

void file_origin_clear(struct file_origin *copy)
{
	g_free(copy->id.path);
	file_root_put(copy->root);
}

char *file_id_key(const struct file_id *id)
{
	return g_strdup_printf("%" PRIx64 " %" PRIx64 " %s", id->device,
			       id->inode, id->path);
}

static bool is_after(const struct timespec *stamp, u64 time_ns)
{
	u64 age = clock_ns(CLOCK_REALTIME) - timespec_ns(stamp);

	return age < now_ns() - time_ns;
}

bool written_since(const struct stat *st, u64 time_ns)
{
	return is_after(&st->st_mtim, time_ns);
}

bool file_origin_may_ask(const struct file_origin *origin, struct job *job)
{
	bool may = job_needs(job, origin->id.device);

	errno = ETIMEDOUT;
	return may;
}

/*
 * On overlayfs and btrfs, stat() gives another device and may add high bits to
 * the inode number. So compare only the inode's low 32 bits.
 */
static bool is_same_inode(const struct file_origin *origin, const struct stat *st)
{
	return (u32)st->st_ino == (u32)origin->id.inode;
}

/*
 * A chmod is enough for overlayfs to copy a file to its upper layer. stat() then still
 * gives the inode of the original, while perf, and /proc before Linux 6.8, give that
 * of the copy. So go by the path: to take it over, another file changes its ctime.
 */
static bool is_copied_up(const struct file_origin *origin, int handle,
			 const struct stat *st)
{
	g_autofree char *path = proc_fd_path(handle);
	struct statfs fs;

	if (path)
		proc_strip_deleted(path);
	return !g_strcmp0(path, origin->id.path) &&
	       !is_after(&st->st_ctim, origin->seen_ns) &&
	       !fstatfs(handle, &fs) && fs.f_type == OVERLAYFS_SUPER_MAGIC;
}

static int refuse(int handle, int error)
{
	if (handle >= 0)
		close(handle);
	errno = error;
	return -1;
}

void await_mmap_lock(u32 tid)
{
	char path[48];
	struct stat st;

	/* Not always, as newer kernels can list mappings without that lock. */
	if (jobs_running() < fd_limit(FDS_FOR_JOBS))
		return;
	/* Any lookup there takes the lock, even of a range that is not mapped. */
	snprintf(path, sizeof(path), "/proc/%u/map_files/0-0", tid);
	lstat(path, &st);
}

int file_origin_by_mapping(const struct file_origin *origin, struct job *job)
{
	struct stat st;
	char path[80];
	int handle;

	snprintf(path, sizeof(path), "/proc/%u/map_files/%" PRIx64 "-%" PRIx64,
		 origin->tid, origin->start, origin->end);
	job_needs(job, JOB_PROCESS_LOCKS);
	await_mmap_lock(origin->tid);
	handle = open(path, O_PATH | O_CLOEXEC);
	/* A process that is exiting has no mm, which can show as any of these. */
	if (handle < 0 && (errno == ESRCH || errno == EACCES || errno == EPERM))
		errno = ENOENT;
	if (handle < 0)
		return -1;
	if (!file_origin_may_ask(origin, job) || fstat(handle, &st))
		return refuse(handle, errno);
	if (is_same_inode(origin, &st) || is_copied_up(origin, handle, &st))
		return handle;
	return refuse(handle, ENOENT);
}

int file_origin_by_path(const struct file_origin *origin, struct job *job)
{
	const struct file_root *root = origin->root;
	struct stat st;
	int handle;

	if (!root)
		return refuse(-1, ENOENT);
	if (!file_origin_may_ask(origin, job))
		return -1;
	handle = file_root_open(root, origin->id.path, root->uid,
				FILE_ROOT_NO_SYMLINK | FILE_ROOT_HANDLE, &st);
	if (handle < 0 && (errno == ESRCH || errno == ENOTDIR || errno == ENODEV))
		errno = ENOENT;
	if (handle >= 0 &&
	    (!is_same_inode(origin, &st) || written_since(&st, origin->seen_ns)))
		return refuse(handle, ENOENT);
	return handle;
}
