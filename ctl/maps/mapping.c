// SPDX-License-Identifier: GPL-2.0
/* Opens a mapped file, or copies the vDSO, and makes sure it is the right one. */
#include "maps/mapping.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "util/clock.h"

#define DELETED " (deleted)"
#define MAX_VDSO_SIZE (1 << 20)

enum mapping_kind region_kind(const struct region *region)
{
	static const char *const anonymous[] = { "//anon", "/dev/zero",
						 "/anon_hugepage", "/SYSV" };
	const char *path = region->file.path;

	if (!strcmp(path, "[vdso]"))
		return MAPPING_VDSO;
	for (size_t i = 0; i < G_N_ELEMENTS(anonymous); i++) {
		if (g_str_has_prefix(path, anonymous[i]))
			return MAPPING_ANONYMOUS;
	}
	return *path == '/' ? MAPPING_FILE : MAPPING_ANONYMOUS;
}

/*
 * On overlayfs and btrfs, stat() gives another device and may add high bits to
 * the inode number. So compare only the inode's low 32 bits.
 */
static int if_same_inode(const struct mapping *mapping, int fd,
			 const struct stat *st)
{
	if (fd < 0 || (u32)st->st_ino == (u32)mapping->region.file.inode)
		return fd;
	close(fd);
	return -1;
}

/* Works for a deleted file and in any namespace, but only while it is mapped. */
static int open_mapped(const struct mapping *mapping)
{
	struct stat st;
	char path[80];

	snprintf(path, sizeof(path), "/proc/%u/map_files/%" PRIx64 "-%" PRIx64,
		 mapping->tid, mapping->region.start, mapping->region.end);
	return if_same_inode(mapping, open_regular(path, &st), &st);
}

/* A replacement often reuses the inode number, so check the file's time too. */
static bool written_since_mapped(const struct mapping *mapping,
				 const struct stat *st)
{
	u64 age = clock_ns(CLOCK_REALTIME) - timespec_ns(&st->st_mtim);

	return mapping->since_ns && age < now_ns() - mapping->since_ns;
}

static int open_by_path(const struct mapping *mapping,
			const struct file_root *root)
{
	struct stat st;
	int fd;

	if (!root)
		return -1;
	fd = file_root_open(root, mapping->region.file.path, root->uid,
			    FILE_ROOT_NO_SYMLINK, &st);
	fd = if_same_inode(mapping, fd, &st);
	if (fd >= 0 && written_since_mapped(mapping, &st)) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Most processes map the same few libraries, which need not be read again. */
static bool hold_known_file(struct mapping *mapping, int fd)
{
	struct binary *binary;
	struct stat st;

	if (fd < 0 || fstat(fd, &st))
		return false;
	binary = binary_cache_find(mapping->cache, &mapping->region.file);
	if (!binary)
		return false;
	if (st.st_ino != binary->file->st.st_ino ||
	    st.st_dev != binary->file->st.st_dev ||
	    timespec_ns(&st.st_ctim) != timespec_ns(&binary->file->st.st_ctim)) {
		binary_cache_release(mapping->cache, binary);
		return false;
	}
	mapping->binary = binary;
	close(fd);
	return true;
}

/* @fd is the mapped file, or -1 if it could not be opened as such. */
static void hold_new_file(struct mapping *mapping, int fd)
{
	const struct file_id *id = &mapping->region.file;
	struct file_root *live = file_root_of_thread(mapping->tid);
	struct file_root *root = live ?: mapping->root;
	struct elf_file *file;

	if (fd < 0)
		fd = open_by_path(mapping, root);
	file = elf_file_create(fd);
	if (file)
		mapping->binary =
			binary_cache_add(mapping->cache, id, file, root);
	else if (fd < 0)
		mapping->binary = binary_cache_find(mapping->cache, id);
	else
		mapping->not_elf = true;
	file_root_put(live);
}

static void hold_file(struct mapping *mapping)
{
	int fd = open_mapped(mapping);

	if (!hold_known_file(mapping, fd))
		hold_new_file(mapping, fd);
}

static struct elf_file *read_memory(u32 tid, u64 start, size_t size)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/mem", tid);
	g_autofree u8 *image = g_malloc(size);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	if (fd < 0)
		return NULL;
	got = pread(fd, image, size, start);
	close(fd);
	return got > 0 ? elf_file_from_memory(image, got) : NULL;
}

/* 64-bit processes all have the same vDSO, so ours will do for them. */
static void hold_vdso(struct mapping *mapping)
{
	const struct region *region = &mapping->region;
	size_t size = MIN(region->end - region->start, MAX_VDSO_SIZE);
	bool compat = region->start <= UINT32_MAX;
	struct file_id id = { .inode = compat, .path = region->file.path };
	struct elf_file *file;

	mapping->binary = binary_cache_find(mapping->cache, &id);
	if (mapping->binary)
		return;
	file = compat ? read_memory(mapping->tid, region->start, size) :
			read_memory(getpid(), getauxval(AT_SYSINFO_EHDR), size);
	if (file)
		mapping->binary =
			binary_cache_add(mapping->cache, &id, file, NULL);
}

static void mapping_run(struct job *job)
{
	struct mapping *mapping = container_of(job, struct mapping, job);

	if (mapping->kind == MAPPING_VDSO)
		hold_vdso(mapping);
	else
		hold_file(mapping);
}

static void mapping_clear(void *data)
{
	struct mapping *mapping = data;

	if (mapping->binary)
		binary_cache_release(mapping->cache, mapping->binary);
	binary_cache_put(mapping->cache);
	file_root_put(mapping->root);
	g_free(mapping->region.file.path);
}

struct mapping *mapping_create(struct binary_cache *cache,
			       const struct region *region, u32 tid,
			       struct file_root *root, u64 since_ns)
{
	struct mapping *mapping = g_atomic_rc_box_new0(struct mapping);
	size_t length = strlen(region->file.path);

	if (g_str_has_suffix(region->file.path, DELETED))
		length -= strlen(DELETED);
	*mapping = (struct mapping){
		.job = { .run = mapping_run, .clear = mapping_clear },
		.region = *region,
		.kind = region_kind(region),
		.since_ns = since_ns,
		.tid = tid,
		.cache = binary_cache_get(cache),
		.root = file_root_get(root),
	};
	mapping->region.file.path = g_strndup(region->file.path, length);
	if (mapping->kind == MAPPING_ANONYMOUS)
		mapping->job.done = true;
	else
		job_start(&mapping->job);
	return mapping;
}
