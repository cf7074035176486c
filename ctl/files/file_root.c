// SPDX-License-Identifier: GPL-2.0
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

struct origin *origin_of_directory(const char *path)
{
	int root = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct origin *origin;

	if (root < 0)
		return NULL;
	origin = g_atomic_rc_box_new0(struct origin);
	origin->root = root;
	origin->uid = geteuid();
	origin->gid = getegid();
	return origin;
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

struct origin *origin_of_thread(u32 tid)
{
	g_autofree char *root = g_strdup_printf("/proc/%u/root", tid);
	g_autofree char *path = g_strdup_printf("/proc/%u/status", tid);
	g_autofree char *status = NULL;
	struct origin *origin = origin_of_directory(root);

	if (!origin)
		return NULL;
	/* The owner of /proc/PID will not do: a process can make that root. */
	if (!g_file_get_contents(path, &status, NULL, NULL) ||
	    !status_field(status, "\nUid:", false, &origin->uid) ||
	    !status_field(status, "\nGid:", false, &origin->gid)) {
		origin_put(origin);
		return NULL;
	}
	if (!status_field(status, "\nNStgid:", true, &origin->inner_tgid))
		status_field(status, "\nTgid:", false, &origin->inner_tgid);
	return origin;
}

struct origin *origin_get(struct origin *origin)
{
	return origin ? g_atomic_rc_box_acquire(origin) : NULL;
}

static void origin_clear(void *data)
{
	struct origin *origin = data;

	close(origin->root);
}

void origin_put(struct origin *origin)
{
	if (origin)
		g_atomic_rc_box_release_full(origin, origin_clear);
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

static int open_beneath(const struct origin *origin, const char *path,
			enum origin_flags flags, struct stat *st)
{
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS,
	};

	if (flags & ORIGIN_NO_SYMLINK)
		how.flags |= O_NOFOLLOW;
	return reopen(syscall(SYS_openat2, origin->root, path, &how, sizeof(how)),
		      st);
}

int origin_open(const struct origin *origin, const char *path, uid_t uid,
		enum origin_flags flags, struct stat *st)
{
	/* The group of a user who is not the process's own is unknown. */
	gid_t gid = uid == origin->uid ? origin->gid : (gid_t)-2;
	int fd;

	if (!uid || geteuid())
		return open_beneath(origin, path, flags, st);

	/* These bind only the calling thread, and take root's overrides away. */
	setfsgid(gid);
	setfsuid(uid);
	fd = open_beneath(origin, path, flags, st);
	setfsuid(0);
	setfsgid(getegid());

	/* They leave root's supplementary groups, which must not count. */
	if (fd >= 0 && st->st_uid != uid && st->st_gid != gid &&
	    !(st->st_mode & 0004)) {
		close(fd);
		return -1;
	}
	return fd;
}
