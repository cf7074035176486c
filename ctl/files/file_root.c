// SPDX-License-Identifier: GPL-2.0
/* Confines paths with openat2(), and takes on a user's rights with setfsuid(). */
#include "files/file_root.h"

#include <fcntl.h>
#include <glib.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

struct file_root *file_root_of_directory(const char *path)
{
	int fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct file_root *root;

	if (fd < 0)
		return NULL;
	root = g_atomic_rc_box_new0(struct file_root);
	root->fd = fd;
	root->uid = geteuid();
	root->gid = getegid();
	return root;
}

/* Reads the first number of a line of /proc/PID/status, or else the last. */
static bool status_field(const char *status, const char *key, bool last,
			 u32 *value)
{
	const char *field = strstr(status, key);
	char *end;

	if (!field)
		return false;
	field += strlen(key);
	do {
		*value = strtoul(field, &end, 10);
		field = end + 1;
	} while (last && *end == '\t');
	return true;
}

struct file_root *file_root_of_thread(u32 tid)
{
	g_autofree char *root_path = g_strdup_printf("/proc/%u/root", tid);
	g_autofree char *path = g_strdup_printf("/proc/%u/status", tid);
	g_autofree char *status = NULL;
	struct file_root *root = file_root_of_directory(root_path);

	if (!root)
		return NULL;
	/* A process can make root the owner of /proc/PID, so read its status. */
	if (!g_file_get_contents(path, &status, NULL, NULL) ||
	    !status_field(status, "\nUid:", false, &root->uid) ||
	    !status_field(status, "\nGid:", false, &root->gid)) {
		file_root_put(root);
		return NULL;
	}
	if (!status_field(status, "\nNStgid:", true, &root->inner_tgid))
		status_field(status, "\nTgid:", false, &root->inner_tgid);
	return root;
}

struct file_root *file_root_get(struct file_root *root)
{
	return root ? g_atomic_rc_box_acquire(root) : NULL;
}

static void file_root_clear(void *data)
{
	struct file_root *root = data;

	close(root->fd);
}

void file_root_put(struct file_root *root)
{
	if (root)
		g_atomic_rc_box_release_full(root, file_root_clear);
}

/* The kernel's own files look regular, but a read can block or have effects. */
static bool is_plain_file(int handle, struct stat *st)
{
	struct statfs fs;

	if (fstat(handle, st) || !S_ISREG(st->st_mode) || fstatfs(handle, &fs))
		return false;
	return fs.f_type != PROC_SUPER_MAGIC && fs.f_type != SYSFS_MAGIC &&
	       fs.f_type != DEBUGFS_MAGIC && fs.f_type != TRACEFS_MAGIC;
}

/* Trades an O_PATH descriptor for one that reads the very same file. */
static int reopen(int handle, struct stat *st)
{
	char path[32];
	int fd = -1;

	if (handle < 0)
		return -1;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", handle);
	/* Without O_NONBLOCK, a lease would hold the call up. */
	if (is_plain_file(handle, st))
		fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	close(handle);
	return fd;
}

int open_regular(const char *path, struct stat *st)
{
	return reopen(open(path, O_PATH | O_CLOEXEC), st);
}

static int open_beneath(const struct file_root *root, const char *path,
			enum file_root_flags flags, struct stat *st)
{
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS,
	};

	if (flags & FILE_ROOT_NO_SYMLINK)
		how.flags |= O_NOFOLLOW;
	return reopen(syscall(SYS_openat2, root->fd, path, &how, sizeof(how)),
		      st);
}

int file_root_open(const struct file_root *root, const char *path, uid_t uid,
		   enum file_root_flags flags, struct stat *st)
{
	/* The group of a user who is not the process's own is unknown. */
	gid_t gid = uid == root->uid ? root->gid : (gid_t)-2;
	int fd;

	if (!uid || geteuid())
		return open_beneath(root, path, flags, st);

	/* These affect only this thread, and drop root's right to any file. */
	setfsgid(gid);
	setfsuid(uid);
	fd = open_beneath(root, path, flags, st);
	setfsuid(0);
	setfsgid(getegid());

	/* Root's supplementary groups still applied: check without them. */
	if (fd >= 0 && st->st_uid != uid && st->st_gid != gid &&
	    !(st->st_mode & 0004)) {
		close(fd);
		return -1;
	}
	return fd;
}
