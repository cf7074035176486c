// SPDX-License-Identifier: GPL-2.0
/* Locks a recording's file, gives it its name, and notices what befalls it. */
#include "recording/live_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/proc_file.h"

/* Far past the end of any recording. */
#define UNUSED_OFFSET (INT64_C(1) << 40)

/*
 * Returns false if the file at @path is live. Else @fd holds the file's lock, or
 * is -1 if there is no such file. NFS locks only a file that is open for writing.
 */
static bool try_lock(const char *path, int *fd)
{
	struct stat st;

	*fd = -1;
	if (lstat(path, &st) || !S_ISREG(st.st_mode))
		return true;
	*fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	if (*fd < 0 || !flock(*fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
		return true;
	close(*fd);
	return false;
}

bool file_is_live(const char *path)
{
	int fd;

	if (!try_lock(path, &fd))
		return true;
	if (fd >= 0)
		close(fd);
	return false;
}

static bool fail_live(const char *path, GError **err)
{
	return fail(err,
		    "another sampctl is recording to %s: choose another --output, or see 'sampctl status'",
		    path);
}

bool live_file_refuse(const char *path, GError **err)
{
	return !file_is_live(path) || fail_live(path, err);
}

/* No O_APPEND: on a 9p mount with a cache, each writeback would add its page anew. */
int live_file_create(char *temp_path)
{
	int fd = mkostemp(temp_path, O_CLOEXEC);

	/* On a file system without locks, live_file_verify() is the only guard. */
	if (fd >= 0)
		flock(fd, LOCK_EX | LOCK_NB);
	return fd;
}

static bool is_at(int fd, const char *path)
{
	struct stat a, b;

	return !fstat(fd, &a) && !lstat(path, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

/* The lock keeps two that start at once from both moving what is at @path. */
static bool move_aside(const char *path, const char *old_path, GError **err)
{
	bool moved = true;
	int fd;

	if (!try_lock(path, &fd))
		return fail_live(path, err);
	if (fd < 0 || is_at(fd, path))
		moved = live_file_refuse(old_path, err) &&
			(!rename(path, old_path) || errno == ENOENT ||
			 fail(err, "cannot keep %s as %s: %m", path, old_path));
	if (fd >= 0)
		close(fd);
	return moved;
}

static int rename_unless_taken(const char *from, const char *to)
{
	struct stat st;

	if (!renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE))
		return 0;
	if (errno != EINVAL)
		return -1;
	/* NFS and some others cannot do both in one step. */
	if (lstat(to, &st))
		return rename(from, to);
	errno = EEXIST;
	return -1;
}

bool live_file_publish(const char *temp_path, const char *path,
		       const char *old_path, GError **err)
{
	while (rename_unless_taken(temp_path, path)) {
		if (errno != EEXIST)
			return fail(err, "cannot create %s: %m", path);
		if (!move_aside(path, old_path, err))
			return false;
	}
	return true;
}

/*
 * Nothing that runs during a session may stat() the file. On a 9p mount with a cache,
 * that takes the server's size for the true one, and loses what is not written back.
 */
char *live_file_path(int fd)
{
	g_autofree char *path = proc_fd_path(fd);

	if (path && g_str_has_suffix(path, " (deleted)") && !is_at(fd, path))
		return NULL;
	return g_steal_pointer(&path);
}

/* The bytes of a removed file last for as long as it is open. */
static bool fail_removed(int fd, const char *name, u64 size, GError **err)
{
	g_autofree char *path =
		g_build_filename(g_get_tmp_dir(), "sampctl-XXXXXX.data", NULL);
	int copy = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);
	off_t done = 0;

	while (copy >= 0 && (u64)done < size &&
	       sendfile(copy, fd, &done, size - done) > 0)
		;
	if (copy >= 0 && !close(copy) && (u64)done == size)
		return fail(err,
			    "%s was removed or replaced during the session: what it held is saved as %s",
			    name, path);
	fail(err,
	     "%s was removed or replaced during the session, and cannot be saved in %s: %m",
	     name, g_get_tmp_dir());
	if (copy >= 0)
		unlink(path);
	return false;
}

bool live_file_verify(int fd, const char *name, u64 size, GError **err)
{
	g_autofree char *path = live_file_path(fd);
	off_t end = lseek(fd, 0, SEEK_END);
	struct stat st;

	/*
	 * write() succeeds long before the disk is asked. Waiting for a range that
	 * has no pages returns at once, with any error that writeback has met.
	 */
	if (end < 0 ||
	    (sync_file_range(fd, UNUSED_OFFSET, 1, SYNC_FILE_RANGE_WAIT_BEFORE) &&
	     errno != ENOSYS && errno != EPERM))
		return fail(err, "cannot write the recording to %s: %m", name);
	if (!path && !fstat(fd, &st) && !st.st_nlink)
		return fail_removed(fd, name, MIN(size, (u64)end), err);
	if ((u64)end != size)
		return fail(err,
			    "another program truncated or wrote to %s during the session",
			    name);
	return true;
}
