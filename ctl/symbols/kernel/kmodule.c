// SPDX-License-Identifier: GPL-2.0
/* Finds a module's file, and relocates its DWARF with libdwfl. */
#include "symbols/kernel/kmodule.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fts.h>
#include <unistd.h>
#include <zstd.h>

#include "elf/lines.h"

#define MAX_TREE_ENTRIES 300000

/* A module's DWARF needs relocating, like its code. libdwfl does that. */
struct kmodule {
	Dwfl *dwfl;
	Dwfl_Module *module;
	Dwarf_Addr bias;
	struct lines *lines;
	time_t built;
};

static void list_file(GHashTable *paths, const FTSENT *entry)
{
	static const char *const suffixes[] = { ".ko",	  ".ko.debug", ".ko.gz",
						".ko.xz", ".ko.zst",   NULL };
	const char *suffix = strstr(entry->fts_name, ".ko");
	g_autofree char *name = NULL;
	GPtrArray *list;

	if (!suffix || !g_strv_contains(suffixes, suffix))
		return;
	name = g_strndup(entry->fts_name, suffix - entry->fts_name);
	list = g_hash_table_lookup(paths, g_strdelimit(name, "-", '_'));
	if (!list) {
		list = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(paths, g_steal_pointer(&name), list);
	}
	g_ptr_array_add(list, g_strdup(entry->fts_path));
}

static void list_tree(GHashTable *paths, char *tree)
{
	char *roots[] = { tree, NULL };
	FTS *walk = fts_open(roots,
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR |
				     FTS_NOSTAT | FTS_XDEV,
			     NULL);
	const FTSENT *entry;

	if (!walk)
		return;
	for (int i = 0; i < MAX_TREE_ENTRIES && (entry = fts_read(walk)); i++)
		list_file(paths, entry);
	fts_close(walk);
}

GHashTable *kmodule_list(const GPtrArray *trees)
{
	GHashTable *paths =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				      (GDestroyNotify)g_ptr_array_unref);

	for (u32 i = 0; i < trees->len; i++)
		list_tree(paths, trees->pdata[i]);
	return paths;
}

static struct elf_file *expand_with_libdw(int fd)
{
	Elf *elf = dwelf_elf_begin(fd);
	size_t size;
	const char *image = elf_rawfile(elf, &size);
	struct elf_file *file = image ? elf_file_from_memory(image, size) : NULL;

	elf_end(elf);
	return file;
}

/* Debian's libdw is built without zstd. */
static struct elf_file *expand_zstd(int fd)
{
	g_autoptr(GMappedFile)
		mapped = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	const char *packed = mapped ? g_mapped_file_get_contents(mapped) : NULL;
	size_t length = packed ? g_mapped_file_get_length(mapped) : 0;
	u64 size = ZSTD_getFrameContentSize(packed, length);
	g_autofree char *image = size <= MAX_ELF_LOAD ? g_try_malloc(size) : NULL;

	if (!image || ZSTD_decompress(image, size, packed, length) != size)
		return NULL;
	return elf_file_from_memory(image, size);
}

static struct elf_file *decompress_module(int fd, const char *path,
					  const struct stat *st)
{
	struct elf_file *file = g_str_has_suffix(path, ".zst") ?
					expand_zstd(fd) :
					expand_with_libdw(fd);

	/* Sources are compared with the time of the build. */
	if (file &&
	    !futimens(file->fd, (struct timespec[]){ st->st_atim, st->st_mtim }))
		file->st.st_mtim = st->st_mtim;
	close(fd);
	return file;
}

static struct elf_file *open_module(const char *path)
{
	struct stat st;
	int fd = open_regular(path, &st);

	if (fd < 0 || g_str_has_suffix(path, ".ko") ||
	    g_str_has_suffix(path, ".debug"))
		return elf_file_create(fd);
	return decompress_module(fd, path, &st);
}

static struct elf_file *find_file(const struct search_path *search_path,
				  const GPtrArray *paths, const char *build_id)
{
	const char *const none[] = { NULL };

	for (u32 i = 0; paths && i < paths->len; i++) {
		struct elf_file *file __destroy(elf_file) =
			open_module(paths->pdata[i]);

		if (has_dwarf(file) && !g_strcmp0(file->build_id, build_id))
			return g_steal_pointer(&file);
	}
	return search_path_find_kernel_file(search_path, none, build_id);
}

/* The standard callback would use debuginfod even without --debuginfod. */
static int
find_no_debuginfo(Dwfl_Module *module G_GNUC_UNUSED, void **data G_GNUC_UNUSED,
		  const char *name G_GNUC_UNUSED, Dwarf_Addr base G_GNUC_UNUSED,
		  const char *path G_GNUC_UNUSED, const char *link G_GNUC_UNUSED,
		  GElf_Word crc G_GNUC_UNUSED, char **found G_GNUC_UNUSED)
{
	return -1;
}

struct kmodule *kmodule_create(const struct search_path *search_path,
			       GHashTable *paths, const char *name,
			       const char *build_id)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	struct elf_file *file __destroy(elf_file) = NULL;
	struct kmodule *module;
	Dwarf *dwarf;

	if (*build_id)
		file = find_file(search_path, g_hash_table_lookup(paths, name),
				 build_id);
	if (!file || !has_dwarf(file))
		return NULL;
	module = g_new0(struct kmodule, 1);
	module->built = file->st.st_mtime;
	module->dwfl = dwfl_begin(&callbacks);
	module->module = dwfl_report_offline(module->dwfl, name, name,
					     fcntl(file->fd, F_DUPFD_CLOEXEC, 0));
	dwfl_report_end(module->dwfl, NULL, NULL);
	dwarf = dwfl_module_getdwarf(module->module, &module->bias);
	if (!dwarf) {
		kmodule_destroy(module);
		return NULL;
	}
	module->lines = lines_create(dwarf, NULL);
	return module;
}

void kmodule_destroy(struct kmodule *module)
{
	if (!module)
		return;
	g_clear_pointer(&module->lines, lines_destroy);
	dwfl_end(module->dwfl);
	g_free(module);
}

/* Returns 0 if several static functions of that name could be meant. */
static u64 find_address(struct kmodule *module, const char *function, u64 offset)
{
	int count = dwfl_module_getsymtab(module->module);
	u64 found = 0;

	for (int i = 1; i < count; i++) {
		GElf_Addr addr;
		GElf_Sym sym;
		const char *name = dwfl_module_getsym_info(module->module, i,
							   &sym, &addr, NULL,
							   NULL, NULL);

		if (!name || offset >= sym.st_size || strcmp(name, function) != 0)
			continue;
		if (found)
			return 0;
		found = addr + offset;
	}
	return found;
}

time_t kmodule_locations(struct kmodule *module, const char *function,
			 u64 offset, GArray *locations)
{
	u64 addr = find_address(module, function, offset);

	if (addr)
		lines_find(module->lines, addr - module->bias, locations);
	return module->built;
}
