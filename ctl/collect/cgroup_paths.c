// SPDX-License-Identifier: GPL-2.0
/*
 * The id of a cgroup is also its file handle. To open that needs no live task, and
 * not cgroup_mutex, for which a read of /proc/PID/cgroup may wait for ever.
 */
#include "collect/cgroup_paths.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "util/proc_file.h"
#include "waits/finders/mount_table.h"

#define FILEID_KERNFS 0xfe
#define MAX_REMEMBERED 16384

struct cgroup_paths {
	struct dictionary *dict;
	GPtrArray *mounts;
	const struct mount *mount;
	int mount_fd;
	GHashTable *by_id;
};

/* Of several mounts, the one that shows most of the hierarchy. */
static const struct mount *widest_mount(const GPtrArray *mounts)
{
	for (u32 i = 0; i < mounts->len; i++) {
		const struct mount *mount = mounts->pdata[i];

		if (g_str_equal(mount->type, "cgroup2"))
			return mount_by_device(mounts, mount->device);
	}
	return NULL;
}

/* @dir is in @mount. */
static char *path_in_hierarchy(const struct mount *mount, const char *dir)
{
	g_autofree char *path =
		g_build_filename(mount->root, dir + strlen(mount->point), NULL);

	return g_canonicalize_filename(path, "/");
}

struct cgroup_paths *cgroup_paths_create(struct dictionary *dict)
{
	struct cgroup_paths *paths = g_new0(struct cgroup_paths, 1);

	paths->dict = dict;
	paths->mounts = mount_table_read(getpid());
	paths->mount = widest_mount(paths->mounts);
	paths->mount_fd = paths->mount ?
				  open(paths->mount->point,
				       O_RDONLY | O_DIRECTORY | O_CLOEXEC) :
				  -1;
	paths->by_id = g_hash_table_new(NULL, NULL);
	return paths;
}

void cgroup_paths_destroy(struct cgroup_paths *paths)
{
	g_hash_table_destroy(paths->by_id);
	if (paths->mount_fd >= 0)
		close(paths->mount_fd);
	g_ptr_array_unref(paths->mounts);
	g_free(paths);
}

static char *read_directory(const struct cgroup_paths *paths, u64 id)
{
	g_autofree struct file_handle *handle =
		g_malloc(sizeof(*handle) + sizeof(id));
	char *dir;
	int fd;

	handle->handle_bytes = sizeof(id);
	handle->handle_type = FILEID_KERNFS;
	memcpy(handle->f_handle, &id, sizeof(id));
	fd = open_by_handle_at(paths->mount_fd, handle, O_PATH | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	dir = proc_fd_path(fd);
	close(fd);
	return dir;
}

u32 cgroup_paths_find(struct cgroup_paths *paths, u64 id)
{
	g_autofree char *dir = NULL;
	g_autofree char *path = NULL;
	void *string;

	if (!id || paths->mount_fd < 0)
		return 0;
	if (g_hash_table_lookup_extended(paths->by_id, GSIZE_TO_POINTER(id),
					 NULL, &string))
		return GPOINTER_TO_UINT(string);

	dir = read_directory(paths, id);
	if (dir && path_is_within(dir, paths->mount->point))
		path = path_in_hierarchy(paths->mount, dir);
	string = GUINT_TO_POINTER(dictionary_string(paths->dict, path));
	if (g_hash_table_size(paths->by_id) == MAX_REMEMBERED)
		g_hash_table_remove_all(paths->by_id);
	g_hash_table_insert(paths->by_id, GSIZE_TO_POINTER(id), string);
	return GPOINTER_TO_UINT(string);
}

char *cgroup_path_from_user(const char *text)
{
	g_autoptr(GPtrArray) mounts = mount_table_read(getpid());
	g_autofree char *path = g_canonicalize_filename(text, "/");
	const struct mount *mount = mount_by_path(mounts, path);

	if (mount && g_str_equal(mount->type, "cgroup2"))
		return path_in_hierarchy(mount, path);
	return g_steal_pointer(&path);
}
