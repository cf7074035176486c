// SPDX-License-Identifier: GPL-2.0
/* Tries each conventional path, and checks a file's build ID or CRC. */
#include "files/search_path.h"

#include <errno.h>
#include <libdeflate.h>
#include <unistd.h>

#include "files/debuginfod.h"
#include "files/interruptible.h"
#include "util/proc_file.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

struct file_search {
	const struct search_path *search_path;
	const struct lookup_context *context;
	const char *build_id;
	u32 crc; /* Proves the match where there is no build ID. */
	bool (*accept)(struct elf_file *file, void *data); /* Or this does. */
	void *data;
	bool needs_dwarf;
	struct elf_file *found;
	struct elf_file *second_best; /* Matches, but has only symbols. */
};

static const struct lookup_context sampctl_itself;

struct search_path *search_path_create(const char *symfs, bool use_debuginfod,
				       GError **err)
{
	struct search_path *search_path = g_new0(struct search_path, 1);

	search_path->own = file_root_of_directory("/");
	if (!search_path->own) {
		fail(err, "cannot open /: %s", g_strerror(errno));
		goto failed;
	}
	if (symfs) {
		search_path->symfs_path = g_strdup(symfs);
		search_path->symfs = file_root_of_directory(symfs);
		if (!search_path->symfs) {
			fail(err, "--symfs %s: %s", symfs, g_strerror(errno));
			goto failed;
		}
		search_path->symfs->named_by_user = true;
	}
	if (use_debuginfod) {
		search_path->debuginfod = debuginfod_create(err);
		if (!search_path->debuginfod)
			goto failed;
	}
	return search_path;

failed:
	search_path_destroy(search_path);
	return NULL;
}

void search_path_destroy(struct search_path *search_path)
{
	g_clear_pointer(&search_path->debuginfod, debuginfod_destroy);
	file_root_put(search_path->symfs);
	file_root_put(search_path->own);
	g_free(search_path->symfs_path);
	g_free(search_path);
}

int search_path_open_source(const struct search_path *search_path,
			    const struct lookup_context *context,
			    const char *path, struct stat *st)
{
	struct file_root *home = context->root ?: search_path->own;
	int fd = -1;

	if (search_path->symfs)
		fd = open_interruptible(search_path->symfs, path, context->uid,
					FILE_ROOT_NO_SYMLINK, st);
	/* Never fall back to sampctl's root: a container must not read it. */
	if (fd < 0 && g_path_is_absolute(path))
		fd = open_interruptible(home, path, context->uid,
					FILE_ROOT_NO_SYMLINK, st);
	return fd;
}

bool has_dwarf(const struct elf_file *file)
{
	return elf_file_section(file, ".debug_info", NULL) ||
	       elf_file_section(file, ".zdebug_info", NULL);
}

static bool has_crc(const struct elf_file *file, u32 expected)
{
	u8 block[1 << 16];
	u32 crc = 0;
	ssize_t got;

	if ((u64)file->st.st_size > MAX_ELF_LOAD)
		return false;
	for (off_t at = 0; at < file->st.st_size; at += got) {
		got = pread(file->fd, block, sizeof(block), at);
		if (got <= 0)
			return false;
		crc = libdeflate_crc32(crc, block, got);
	}
	return crc == expected;
}

static bool matches(const struct file_search *search, struct elf_file *file)
{
	if (search->accept)
		return search->accept(file, search->data);
	return search->build_id ? !g_strcmp0(file->build_id, search->build_id) :
				  has_crc(file, search->crc);
}

static void consider(struct file_search *search, int fd)
{
	struct elf_file *file __destroy(elf_file) = elf_file_create(fd);

	if (!file || !matches(search, file))
		return;
	if (!search->needs_dwarf || has_dwarf(file))
		search->found = g_steal_pointer(&file);
	else if (!search->second_best && elf_file_section(file, ".symtab", NULL))
		search->second_best = g_steal_pointer(&file);
}

static void try_in(struct file_search *search, struct file_root *root,
		   uid_t uid, const char *path)
{
	struct stat st;

	if (root && !search->found)
		consider(search, open_interruptible(root, path, uid, 0, &st));
}

G_GNUC_PRINTF(2, 3)
static void try_path(struct file_search *search, const char *fmt, ...)
{
	const struct lookup_context *context = search->context;
	g_autofree char *path = NULL;
	va_list args;

	va_start(args, fmt);
	path = g_strdup_vprintf(fmt, args);
	va_end(args);
	try_in(search, search->search_path->symfs, 0, path);
	try_in(search, context->root, context->uid, path);
	if (file_root_id(context->root) != file_root_id(search->search_path->own))
		try_in(search, search->search_path->own, context->uid, path);
}

/* --symfs may also be a plain folder of files, or a debug directory itself. */
static void try_base_name(struct file_search *search, const char *path)
{
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *debug = g_strconcat(name, ".debug", NULL);

	try_in(search, search->search_path->symfs, 0, name);
	try_in(search, search->search_path->symfs, 0, debug);
}

static void try_build_id(struct file_search *search)
{
	const char *id = search->build_id;
	g_autofree char *link = NULL;

	if (!id || strlen(id) < 3)
		return;
	link = g_strdup_printf(".build-id/%.2s/%s.debug", id, id + 2);
	try_in(search, search->search_path->symfs, 0, link);
	try_path(search, DEBUG_DIRECTORY "/%s", link);
}

static struct elf_file *finish_search(struct file_search *search)
{
	struct debuginfod *server = search->search_path->debuginfod;

	if (!search->found && server && search->build_id)
		consider(search, debuginfod_open(server, search->build_id));
	if (!search->found)
		return search->second_best;
	g_clear_pointer(&search->second_best, elf_file_destroy);
	return search->found;
}

struct elf_file *search_path_find_object(const struct search_path *search_path,
					 const char *path, const char *build_id)
{
	struct file_search search = { search_path, &sampctl_itself,
				      .build_id = build_id };

	try_path(&search, "%s", path);
	try_base_name(&search, path);
	try_build_id(&search);
	try_path(&search, "%s.debug", path);
	return finish_search(&search);
}

/* Both kinds of link section hold a file name, then a CRC or a build ID. */
static const char *read_link(const struct elf_file *file, const char *section,
			     size_t align, const u8 **proof, size_t *proof_size)
{
	Elf_Data *data =
		elf_file_data(file, elf_file_section(file, section, NULL));
	size_t used;

	if (!data || data->d_size > PATH_MAX)
		return NULL;
	used = (strnlen(data->d_buf, data->d_size) + align) / align * align;
	if (used >= data->d_size)
		return NULL;
	*proof = (u8 *)data->d_buf + used;
	*proof_size = data->d_size - used;
	return data->d_buf;
}

struct elf_file *
search_path_find_debug_file(const struct search_path *search_path,
			    const struct lookup_context *context,
			    const struct elf_file *file, const char *path)
{
	struct file_search search = { search_path, context,
				      .build_id = file->build_id,
				      .needs_dwarf = true };
	g_autofree char *directory = g_path_get_dirname(path);
	const char *link;
	const u8 *crc;
	size_t size;

	try_build_id(&search);
	link = read_link(file, ".gnu_debuglink", 4, &crc, &size);
	if (link && size >= sizeof(search.crc)) {
		memcpy(&search.crc, crc, sizeof(search.crc));
		try_path(&search, "%s/%s", directory, link);
		try_path(&search, "%s/.debug/%s", directory, link);
		try_path(&search, DEBUG_DIRECTORY "%s/%s", directory, link);
		try_base_name(&search, link);
	}
	if (file->build_id) {
		try_in(&search, search_path->symfs, 0, path);
		try_base_name(&search, path);
		try_path(&search, "%s.debug", path);
		try_path(&search, DEBUG_DIRECTORY "%s.debug", path);
		try_path(&search, DEBUG_DIRECTORY "%s", path);
	}
	return finish_search(&search);
}

/* Where the file really is, past the links of a .build-id directory. */
static char *directory_of(const struct elf_file *file)
{
	g_autofree char *path = proc_fd_path(file->fd);

	return g_path_get_dirname(path ?: "/");
}

struct elf_file *
search_path_find_shared_dwarf(const struct search_path *search_path,
			      const struct lookup_context *context,
			      const struct elf_file *file, const char *path)
{
	struct file_search search = { .search_path = search_path,
				      .context = context };
	g_autofree char *build_id = NULL;
	const char *link;
	const u8 *id;
	size_t size;

	link = read_link(file, ".gnu_debugaltlink", 1, &id, &size);
	build_id = link ? build_id_text(id, size) : NULL;
	if (!build_id)
		return NULL;
	search.build_id = build_id;
	try_build_id(&search);
	if (g_path_is_absolute(link)) {
		try_path(&search, "%s", link);
	} else {
		g_autofree char *beside_dwarf = directory_of(file);
		g_autofree char *beside_object = g_path_get_dirname(path);

		try_path(&search, "%s/%s", beside_dwarf, link);
		try_path(&search, "%s/%s", beside_object, link);
	}
	try_base_name(&search, link);
	return finish_search(&search);
}

void search_path_offer(const struct search_path *search_path,
		       const struct lookup_context *context, const char *path,
		       bool (*accept)(struct elf_file *file, void *data),
		       void *data)
{
	struct file_search search = { search_path, context, .accept = accept,
				      .data = data };

	try_path(&search, "%s", path);
	try_base_name(&search, path);
	g_clear_pointer(&search.found, elf_file_destroy);
}

struct elf_file *
search_path_find_kernel_file(const struct search_path *search_path,
			     const char *const *paths, const char *build_id)
{
	struct file_search search = { search_path, &sampctl_itself,
				      .build_id = build_id, .needs_dwarf = true };

	if (!build_id)
		return NULL;
	for (; *paths; paths++)
		try_path(&search, "%s", *paths);
	try_build_id(&search);
	return finish_search(&search);
}
