// SPDX-License-Identifier: GPL-2.0
/* Confines paths with openat2(), and takes on a user's rights with setfsuid(). */
#include "files/file_root.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "files/root_directory.h"
#include "util/proc_file.h"

static struct file_root *create(const char *path, bool keep_open)
{
	struct root_directory *directory = root_directory_get(path, keep_open);
	struct file_root *root;

	if (!directory)
		return NULL;
	root = g_atomic_rc_box_new0(struct file_root);
	root->directory = directory;
	root->uid = geteuid();
	root->gid = getegid();
	return root;
}

struct file_root *file_root_of_directory(const char *path)
{
	return create(path, true);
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
	g_autofree char *status = NULL;
	struct file_root *root = create(root_path, false);

	if (!root)
		return NULL;
	/* A process can make root the owner of /proc/PID, so read its status. */
	status = proc_read("%u/status", tid);
	if (!status || !status_field(status, "\nUid:", false, &root->uid) ||
	    !status_field(status, "\nGid:", false, &root->gid) ||
	    !status_field(status, "\nTgid:", false, &root->tgid)) {
		file_root_put(root);
		return NULL;
	}
	if (!status_field(status, "\nNStgid:", true, &root->inner_tgid))
		root->inner_tgid = root->tgid;
	return root;
}

struct file_root *file_root_get(struct file_root *root)
{
	return root ? g_atomic_rc_box_acquire(root) : NULL;
}

static void file_root_clear(void *data)
{
	struct file_root *root = data;

	root_directory_put(root->directory);
}

void file_root_put(struct file_root *root)
{
	if (root)
		g_atomic_rc_box_release_full(root, file_root_clear);
}

u64 file_root_id(const struct file_root *root)
{
	return root ? root_directory_id(root->directory) : 0;
}

/* The kernel's own files look regular, but a read can block or have effects. */
static bool is_plain_file(int handle, struct stat *st)
{
	struct statfs fs;

	if (fstat(handle, st) || fstatfs(handle, &fs))
		return false;
	errno = ENODEV;
	return S_ISREG(st->st_mode) && fs.f_type != PROC_SUPER_MAGIC &&
	       fs.f_type != SYSFS_MAGIC && fs.f_type != DEBUGFS_MAGIC &&
	       fs.f_type != TRACEFS_MAGIC;
}

int reopen_regular(int handle, struct stat *st)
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
	return reopen_regular(open(path, O_PATH | O_CLOEXEC), st);
}

static int open_beneath(int directory, const char *path,
			enum file_root_flags flags, struct stat *st)
{
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS,
	};
	int handle;

	if (flags & FILE_ROOT_NO_SYMLINK)
		how.flags |= O_NOFOLLOW;
	handle = syscall(SYS_openat2, directory, path, &how, sizeof(how));
	if (handle < 0 || !(flags & FILE_ROOT_HANDLE))
		return reopen_regular(handle, st);
	/* O_PATH asks for no right to read the file. */
	if (is_plain_file(handle, st) &&
	    !syscall(SYS_faccessat2, handle, "", R_OK, AT_EMPTY_PATH | AT_EACCESS))
		return handle;
	close(handle);
	return -1;
}

/* The change clears the signal by which a helper process ends when sampctl does. */
static void set_fs_ids(uid_t uid, gid_t gid)
{
	int death_signal = 0;

	prctl(PR_GET_PDEATHSIG, &death_signal);
	setfsgid(gid);
	setfsuid(uid);
	if (death_signal)
		prctl(PR_SET_PDEATHSIG, death_signal);
}

static int open_as(const struct file_root *root, int directory, const char *path,
		   uid_t uid, enum file_root_flags flags, struct stat *st)
{
	/* The group of a user who is not the process's own is unknown. */
	gid_t gid = uid == root->uid ? root->gid : (gid_t)-2;
	int fd;

	if (!uid || geteuid())
		return open_beneath(directory, path, flags, st);

	/* These affect only this thread, and drop root's right to any file. */
	set_fs_ids(uid, gid);
	fd = open_beneath(directory, path, flags, st);
	set_fs_ids(0, getegid());

	/* Root's supplementary groups still applied: check without them. */
	if (fd >= 0 && st->st_uid != uid && st->st_gid != gid &&
	    !(st->st_mode & 0004)) {
		close(fd);
		errno = EACCES;
		return -1;
	}
	return fd;
}

int file_root_open(const struct file_root *root, const char *path, uid_t uid,
		   enum file_root_flags flags, struct stat *st)
{
	int directory = root_directory_open(root->directory, root->tgid), fd;

	if (directory < 0)
		return -1;
	fd = open_as(root, directory, path, uid, flags, st);
	root_directory_close(root->directory, directory);
	return fd;
}
