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

#include "waits/finders/open_files.h"
#include "waits/finders/proc.h"

struct mount_cache {
	GHashTable *tables; /* By thread. */
	GHashTable *disks; /* By mount: a dev_t for files that are read, and one for written. */
};

struct mount_cache *mount_cache_create(void)
{
	struct mount_cache *cache = g_rc_box_new(struct mount_cache);

	cache->tables = g_hash_table_new_full(NULL, NULL, NULL,
					      (GDestroyNotify)g_ptr_array_unref);
	cache->disks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return cache;
}

struct mount_cache *mount_cache_get(struct mount_cache *cache)
{
	return g_rc_box_acquire(cache);
}

static void mount_cache_clear(void *data)
{
	struct mount_cache *cache = data;

	g_hash_table_destroy(cache->disks);
	g_hash_table_destroy(cache->tables);
}

void mount_cache_put(struct mount_cache *cache)
{
	g_rc_box_release_full(cache, mount_cache_clear);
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

/*
 * A node may have any name, so its number is asked of tmpfs, which cannot hang.
 * The flag keeps a server out of it if the descriptor has been reused meanwhile.
 */
static dev_t disk_of_node(const struct mount *mount, u32 tid, int fd)
{
	g_autofree char *link = g_strdup_printf("/proc/%u/fd/%d", tid, fd);
	struct statx node;

	if (!g_str_has_suffix(mount->type, "tmpfs") ||
	    statx(AT_FDCWD, link, AT_STATX_DONT_SYNC, STATX_TYPE, &node) ||
	    !S_ISBLK(node.stx_mode))
		return 0;
	return makedev(node.stx_rdev_major, node.stx_rdev_minor);
}

bool disk_file_allows(const struct disk_file *file, enum direction direction)
{
	return (file->flags & O_ACCMODE) !=
	       (direction == READING ? O_WRONLY : O_RDONLY);
}

bool disk_file_glimpse(struct mount_cache *cache, u32 tid, int fd,
		       struct disk_file *file)
{
	g_autofree char *fdinfo = proc_read("%u/fdinfo/%d", tid, fd);
	const struct mount *mount = find_mount(cache, tid, fdinfo);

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

/* The fdinfo of an epoll or a ring takes that object's lock, so only a file's is read. */
bool disk_file_read(struct mount_cache *cache, u32 tid, int fd,
		    struct disk_file *file)
{
	g_autofree char *path = proc_read_link(tid, "fd/%d", fd);

	return path && link_is_of_file(path) &&
	       disk_file_glimpse(cache, tid, fd, file);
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

/* Opens as much of @path as is cached, and gives the length of that part. */
static int open_nearest(int start, const char *path, size_t *length)
{
	for (*length = strlen(path);;) {
		g_autofree char *part =
			*length ? g_strndup(path, *length) :
				  g_strdup(*path == '/' ? "/" : ".");
		const char *slash = memrchr(path, '/', *length);
		int fd = open_cached(start, part, 0);

		if (fd >= 0 || !*length)
			return fd;
		fd = open_cached(start, part, O_NOFOLLOW);
		if (fd >= 0) {
			/* A symbolic link, and where it leads is not known. */
			close(fd);
			return -1;
		}
		*length = slash ? slash - path : 0;
	}
}

/*
 * On a local file system, a name that is not cached is yet to be looked up or
 * made. A remote one, or an overlay on it, may refuse even those that are, and
 * then only the spelling of the @rest is left to go by.
 */
static const struct mount *mount_beyond(struct mount_cache *cache, u32 tid,
					const struct mount *reached,
					const char *dir, const char *rest)
{
	const GPtrArray *ours = mount_cache_table(cache, getpid());
	const GPtrArray *table = mount_by_id(ours, reached->id) ?
					 ours :
					 mount_cache_table(cache, tid);
	g_autofree char *path = g_canonicalize_filename(rest, dir);
	const struct mount *spelled = mount_by_path(table, path);

	if (strstr(rest, ".."))
		return NULL;
	if (spelled == reached && !strcmp(reached->type, "overlay") &&
	    !find_disk(cache, reached, false))
		return NULL;
	return spelled;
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
	g_autofree char *fdinfo = NULL, *dir = NULL;
	int start = open(link, O_PATH | O_CLOEXEC), fd;
	const struct mount *reached;
	size_t length;

	if (start < 0)
		return NULL;
	fd = open_nearest(start, path, &length);
	close(start);
	if (fd < 0)
		return NULL;
	fdinfo = proc_read("self/fdinfo/%d", fd);
	dir = proc_read_link(getpid(), "fd/%d", fd);
	close(fd);
	reached = find_mount(cache, tid, fdinfo);
	path += length + strspn(path + length, "/");
	if (!reached || !*path || major(reached->device) || !dir || *dir != '/')
		return reached;
	return mount_beyond(cache, tid, reached, dir, path);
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
