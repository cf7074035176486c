// SPDX-License-Identifier: GPL-2.0
/* Knows directories by their mount and inode, and keeps a bounded number open. */
#include "files/root_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/fd_limit.h"

struct root_directory {
	char *key;
	u64 id;
	_Atomic int fd; /* -1 if it is not kept open. Never changes once it is. */
	u32 users;
};

static GMutex lock; /* Guards these, and each directory's users. */
static GHashTable *directories;
static u32 nr_open;
static u64 latest_id;

/* Asks no server, so it works on a file system that hangs. */
static int open_directory(const char *path, char **key)
{
	int fd = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct statx st;

	if (fd < 0)
		return -1;
	if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC,
		  STATX_INO | STATX_MNT_ID, &st)) {
		close(fd);
		return -1;
	}
	*key = g_strdup_printf("%llx %x:%x %llx", st.stx_mnt_id,
			       st.stx_dev_major, st.stx_dev_minor, st.stx_ino);
	return fd;
}

struct root_directory *root_directory_get(const char *path, bool keep_open)
{
	struct root_directory *directory;
	g_autofree char *key = NULL;
	int fd = open_directory(path, &key);

	if (fd < 0)
		return NULL;
	g_mutex_lock(&lock);
	if (!directories)
		directories = g_hash_table_new(g_str_hash, g_str_equal);
	directory = g_hash_table_lookup(directories, key);
	if (!directory) {
		directory = g_new0(struct root_directory, 1);
		directory->key = g_steal_pointer(&key);
		directory->id = ++latest_id;
		directory->fd = -1;
		g_hash_table_insert(directories, directory->key, directory);
	}
	if (directory->fd < 0 &&
	    (keep_open || nr_open < fd_limit(FDS_FOR_ROOTS))) {
		directory->fd = g_steal_fd(&fd);
		nr_open++;
	}
	directory->users++;
	g_mutex_unlock(&lock);
	if (fd >= 0)
		close(fd);
	return directory;
}

void root_directory_put(struct root_directory *directory)
{
	bool last;

	g_mutex_lock(&lock);
	last = !--directory->users;
	if (last) {
		g_hash_table_remove(directories, directory->key);
		nr_open -= directory->fd >= 0;
	}
	g_mutex_unlock(&lock);
	if (!last)
		return;
	if (directory->fd >= 0)
		close(directory->fd);
	g_free(directory->key);
	g_free(directory);
}

u64 root_directory_id(const struct root_directory *directory)
{
	return directory->id;
}

int root_directory_open(const struct root_directory *directory, u32 tgid)
{
	g_autofree char *key = NULL;
	int fd = directory->fd;
	char path[32];

	if (fd >= 0)
		return fd;
	snprintf(path, sizeof(path), "/proc/%u/root", tgid);
	fd = open_directory(path, &key);
	if (fd < 0 || !strcmp(key, directory->key))
		return fd;
	close(fd);
	errno = ESRCH;
	return -1;
}

void root_directory_close(const struct root_directory *directory, int fd)
{
	if (fd != directory->fd)
		close(fd);
}
