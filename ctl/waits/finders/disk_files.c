// SPDX-License-Identifier: GPL-2.0
/* Goes from a descriptor to its mount by fdinfo, and from a path by the dentry cache. */
#include "waits/finders/disk_files.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "waits/finders/proc.h"

struct mount_cache {
	GHashTable *tables; /* By thread. */
	GHashTable *disks; /* By mount: a dev_t for files that are read, and one for written. */
};

struct mount_cache *mount_cache_create(void)
{
	struct mount_cache *cache = g_new(struct mount_cache, 1);

	cache->tables = g_hash_table_new_full(NULL, NULL, NULL,
					      (GDestroyNotify)g_ptr_array_unref);
	cache->disks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return cache;
}

void mount_cache_destroy(struct mount_cache *cache)
{
	g_hash_table_destroy(cache->disks);
	g_hash_table_destroy(cache->tables);
	g_free(cache);
}

const GPtrArray *mount_cache_table(struct mount_cache *cache, u32 tid)
{
	GPtrArray *table =
		g_hash_table_lookup(cache->tables, GUINT_TO_POINTER(tid));

	if (!table) {
		table = mount_table_read(tid);
		g_hash_table_insert(cache->tables, GUINT_TO_POINTER(tid), table);
	}
	return table;
}

/* An id that we see too is that of a mount in our namespace, under our name for it. */
static const struct mount *find_mount(struct mount_cache *cache, u32 tid,
				      const char *fdinfo)
{
	u32 id = proc_number(fdinfo, "mnt_id", 10);

	if (!fdinfo)
		return NULL;
	return mount_by_id(mount_cache_table(cache, getpid()), id) ?:
		       mount_by_id(mount_cache_table(cache, tid), id);
}

static dev_t find_disk(struct mount_cache *cache, const struct mount *mount,
		       bool written)
{
	dev_t *disks = g_hash_table_lookup(cache->disks, mount);

	if (!disks) {
		disks = g_new(dev_t, NR_DIRECTIONS);
		disks[READING] = disk_of_mount(mount, false);
		disks[WRITING] = disk_of_mount(mount, true);
		g_hash_table_insert(cache->disks, (void *)mount, disks);
	}
	return disks[written ? WRITING : READING];
}

/* A node may have any name, so its number is asked of tmpfs, which cannot hang. */
static dev_t disk_of_node(const struct mount *mount, u32 tid, int fd)
{
	g_autofree char *link = g_strdup_printf("/proc/%u/fd/%d", tid, fd);
	struct stat node;

	if (!g_str_has_suffix(mount->type, "tmpfs") || stat(link, &node))
		return 0;
	return S_ISBLK(node.st_mode) ? node.st_rdev : 0;
}

bool disk_file_allows(const struct disk_file *file, enum direction direction)
{
	return (file->flags & O_ACCMODE) !=
	       (direction == READING ? O_WRONLY : O_RDONLY);
}

bool disk_file_read(struct mount_cache *cache, u32 tid, int fd,
		    struct disk_file *file)
{
	g_autofree char *path = proc_read_link("%u/fd/%d", tid, fd);
	g_autofree char *fdinfo = NULL;
	const struct mount *mount;

	/* The fdinfo of an epoll or a ring takes that object's lock. */
	if (!path || *path != '/')
		return false;
	fdinfo = proc_read("%u/fdinfo/%d", tid, fd);
	mount = find_mount(cache, tid, fdinfo);
	if (!mount)
		return false;
	*file = (struct disk_file){
		.fd = fd,
		.flags = proc_number(fdinfo, "flags", 8),
		.inode = proc_number(fdinfo, "ino", 10),
		.position = proc_number(fdinfo, "pos", 10),
	};
	if (mount_is_in_memory(mount)) {
		file->disk = disk_of_node(mount, tid, fd);
		return file->disk;
	}
	file->mount = mount;
	file->disk = find_disk(cache, mount, disk_file_allows(file, WRITING));
	return true;
}

/* With these flags the walk fails rather than sleep, and no file is opened. */
static int open_cached(int start, const char *path, u64 flags)
{
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC | flags,
		.resolve = RESOLVE_CACHED | RESOLVE_NO_MAGICLINKS |
			   (*path == '/' ? RESOLVE_IN_ROOT : 0),
	};

	return (int)syscall(SYS_openat2, start, path, &how, sizeof(how));
}

/* A name that is not cached is yet to be looked up, or made, in its directory. */
static int open_nearest(int start, const char *path)
{
	g_autofree char *part = g_strdup(*path ? path : ".");

	for (;;) {
		int fd = open_cached(start, part, 0);
		char *parent;

		if (fd >= 0)
			return fd;
		fd = open_cached(start, part, O_NOFOLLOW);
		if (fd >= 0) {
			/* A symbolic link, and where it leads is not known. */
			close(fd);
			return -1;
		}
		if (!strcmp(part, "/") || !strcmp(part, "."))
			return -1;
		parent = g_path_get_dirname(part);
		g_free(part);
		part = parent;
	}
}

static char *start_of_path(u32 tid, int dirfd, const char *path)
{
	if (*path == '/')
		return g_strdup_printf("/proc/%u/root", tid);
	if (dirfd == AT_FDCWD)
		return g_strdup_printf("/proc/%u/cwd", tid);
	return g_strdup_printf("/proc/%u/fd/%d", tid, dirfd);
}

const struct mount *mount_of_path(struct mount_cache *cache, u32 tid, int dirfd,
				  const char *path)
{
	g_autofree char *link = start_of_path(tid, dirfd, path);
	g_autofree char *fdinfo = NULL;
	int start = open(link, O_PATH | O_CLOEXEC), fd;

	if (start < 0)
		return NULL;
	fd = open_nearest(start, path);
	close(start);
	if (fd < 0)
		return NULL;
	fdinfo = proc_read("self/fdinfo/%d", fd);
	close(fd);
	return find_mount(cache, tid, fdinfo);
}

static bool name_has(const struct syscall *syscall, const char *const *parts)
{
	while (*parts && !strstr(syscall->name, *parts))
		parts++;
	return *parts;
}

void call_descriptors(const struct syscall *syscall, const u64 *args,
		      int fds[NR_DIRECTIONS])
{
	static const char *const copying[] = { "copy_file_range", "splice", NULL };
	static const char *const reading[] = { "read", "getdents", NULL };
	static const char *const writing[] = { "write", "sync", "truncate",
					       "fallocate", NULL };

	fds[READING] = fds[WRITING] = -1;
	if (syscall->subject != SUBJECT_DESCRIPTOR)
		return;
	if (g_str_has_prefix(syscall->name, "sendfile")) {
		fds[READING] = (int)args[1];
		fds[WRITING] = (int)args[0];
	} else if (g_strv_contains(copying, syscall->name)) {
		fds[READING] = (int)args[0];
		fds[WRITING] = (int)args[2];
	} else {
		if (!name_has(syscall, writing))
			fds[READING] = (int)args[0];
		if (!name_has(syscall, reading))
			fds[WRITING] = (int)args[0];
	}
}
