// SPDX-License-Identifier: GPL-2.0
/* Searches for vmlinux and the modules' files, and looks up offsets in them. */
#include "symbols/kernel/vmlinux.h"

#include <errno.h>

#include "symbols/debuginfo.h"
#include "symbols/kernel/kmodule.h"

struct vmlinux {
	struct frame_builder *builder;
	char *path; /* As the user gave it, or NULL. */
	char *release;
	char *build_id;
	bool searched;
	struct elf_file *file;
	struct debuginfo *info;
	u64 text_start;
	GHashTable *modules; /* By object; NULL for one not found. */
	GHashTable *module_paths;
};

static struct elf_file *open_named(const char *path, const char *build_id,
				   GError **err)
{
	struct elf_file *file __destroy(elf_file) = NULL;
	struct stat st;

	if (stat(path, &st)) {
		fail(err, "--vmlinux %s: %s", path, g_strerror(errno));
		return NULL;
	}
	file = elf_file_create(open_regular(path, &st));
	if (!file)
		fail(err,
		     "--vmlinux %s: not an ELF file that can be read; give the uncompressed vmlinux, not vmlinuz",
		     path);
	else if (!build_id || g_strcmp0(file->build_id, build_id) != 0)
		fail(err,
		     "--vmlinux %s is of another build: its build ID is %s, and the sampled kernel's is %s",
		     path, file->build_id ?: "missing", build_id ?: "unknown");
	else if (!has_dwarf(file))
		fail(err,
		     "--vmlinux %s has no debug info: build it with CONFIG_DEBUG_INFO",
		     path);
	else
		return g_steal_pointer(&file);
	return NULL;
}

struct vmlinux *vmlinux_create(struct frame_builder *builder, const char *path,
			       const char *release, const char *build_id,
			       GError **err)
{
	struct elf_file *file = path ? open_named(path, build_id, err) : NULL;
	struct vmlinux *vmlinux;

	if (path && !file)
		return NULL;
	vmlinux = g_new0(struct vmlinux, 1);
	vmlinux->builder = builder;
	vmlinux->path = g_strdup(path);
	vmlinux->release = g_strdup(release);
	vmlinux->build_id = g_strdup(build_id);
	vmlinux->file = file;
	vmlinux->modules = g_hash_table_new_full(NULL, NULL, NULL,
						 (GDestroyNotify)kmodule_destroy);
	return vmlinux;
}

void vmlinux_destroy(struct vmlinux *vmlinux)
{
	g_clear_pointer(&vmlinux->module_paths, g_hash_table_unref);
	g_hash_table_unref(vmlinux->modules);
	g_clear_pointer(&vmlinux->info, debuginfo_destroy);
	g_clear_pointer(&vmlinux->file, elf_file_destroy);
	g_free(vmlinux->build_id);
	g_free(vmlinux->release);
	g_free(vmlinux->path);
	g_free(vmlinux);
}

struct elf_file *vmlinux_search(const struct search_path *search_path,
				const char *release, const char *build_id)
{
	static const char *const locations[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
		{ "/vmlinux-", "" },
	};
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < G_N_ELEMENTS(locations); i++)
		g_ptr_array_add(paths, g_strconcat(locations[i][0], release,
						   locations[i][1], NULL));
	g_ptr_array_add(paths, g_strdup("/vmlinux"));
	g_ptr_array_add(paths, NULL);
	return search_path_find_kernel_file(search_path,
					    (const char *const *)paths->pdata,
					    build_id);
}

static u64 find_text_start(const struct elf_file *file)
{
	GElf_Shdr shdr;
	Elf_Scn *table = elf_file_section(file, ".symtab", &shdr);
	Elf_Data *symbols = elf_file_data(file, table);
	Elf_Data *names = symbols ? elf_file_strings(file, shdr.sh_link) : NULL;
	GElf_Sym sym;

	for (int i = 0; names && gelf_getsym(symbols, i, &sym); i++) {
		if (sym.st_name < names->d_size &&
		    !strcmp((char *)names->d_buf + sym.st_name, "_stext"))
			return sym.st_value;
	}
	return 0;
}

static void load_image(struct vmlinux *vmlinux)
{
	struct frame_builder *builder = vmlinux->builder;
	const struct lookup_context as_root = {};

	if (vmlinux->searched)
		return;
	vmlinux->searched = true;
	if (!vmlinux->file)
		vmlinux->file = vmlinux_search(builder->search_path,
					       vmlinux->release,
					       vmlinux->build_id);
	if (!vmlinux->file)
		return;
	vmlinux->text_start = find_text_start(vmlinux->file);
	vmlinux->info = debuginfo_create(builder->search_path, &as_root,
					 vmlinux->file,
					 vmlinux->path ?: "/vmlinux", 0);
	if (vmlinux->info->problem)
		dictionary_note(builder->dict, 0,
				"no source lines for the kernel: its debug info %s",
				vmlinux->info->problem);
}

void vmlinux_preload(struct vmlinux *vmlinux)
{
	/* A download could take minutes. */
	if (vmlinux->builder->search_path->debuginfod)
		return;
	load_image(vmlinux);
	if (vmlinux->text_start && vmlinux->info->lines)
		lines_preload(vmlinux->info->lines);
}

static void add_installed_modules(GPtrArray *trees, const char *root,
				  const char *release)
{
	g_ptr_array_add(trees, g_build_filename(root, "usr/lib/debug/lib/modules",
						release, NULL));
	g_ptr_array_add(trees,
			g_build_filename(root, "lib/modules", release, NULL));
}

/* A root is far too large to walk, and has its modules in known places. */
static void add_symfs(GPtrArray *trees, const char *symfs, const char *release)
{
	g_autofree char *libraries = g_build_filename(symfs, "usr/lib", NULL);

	if (!g_file_test(libraries, G_FILE_TEST_IS_DIR)) {
		g_ptr_array_add(trees, g_strdup(symfs));
		return;
	}
	add_installed_modules(trees, symfs, release);
	/* A package that was only unpacked lacks the link from /lib to /usr/lib. */
	g_ptr_array_add(trees,
			g_build_filename(libraries, "modules", release, NULL));
}

static GHashTable *list_modules(const struct vmlinux *vmlinux)
{
	const char *symfs = vmlinux->builder->search_path->symfs_path;
	g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func(g_free);

	if (symfs)
		add_symfs(trees, symfs, vmlinux->release);
	if (vmlinux->path) {
		g_autofree char *tree = g_path_get_dirname(vmlinux->path);

		/* A build tree, or a debug package that was only unpacked. */
		g_ptr_array_add(trees, g_strdup(tree));
		g_ptr_array_add(trees, g_build_filename(tree, "../lib/modules",
							vmlinux->release, NULL));
	}
	/* Walking the system's trees is only worth it where there is debug info. */
	if (vmlinux->file)
		add_installed_modules(trees, "/", vmlinux->release);
	return kmodule_list(trees);
}

static struct kmodule *find_module(struct vmlinux *vmlinux, u32 object)
{
	struct dictionary *dict = vmlinux->builder->dict;
	const struct object_record *record = dictionary_object_at(dict, object);
	void *key = GUINT_TO_POINTER(object), *module;

	if (g_hash_table_lookup_extended(vmlinux->modules, key, NULL, &module))
		return module;
	if (!vmlinux->module_paths)
		vmlinux->module_paths = list_modules(vmlinux);
	module = kmodule_create(vmlinux->builder->search_path,
				vmlinux->module_paths,
				dictionary_text(dict, record->path),
				dictionary_text(dict, record->build_id));
	g_hash_table_insert(vmlinux->modules, key, module);
	return module;
}

struct frames *vmlinux_frames(struct vmlinux *vmlinux, u32 object,
			      const char *function, u64 offset, u32 flags)
{
	struct frame_builder *builder = vmlinux->builder;
	g_autoptr(GArray) locations = locations_create();
	struct object_ref ref = { .id = object };
	u64 inside = offset - !!(flags & FRAME_RETURN);

	load_image(vmlinux);
	if (dictionary_object_at(builder->dict, object)->kind == OBJECT_MODULE) {
		struct kmodule *module = find_module(vmlinux, object);

		if (module && function)
			ref.built = kmodule_locations(module, function, inside,
						      locations);
	} else if (vmlinux->text_start) {
		debuginfo_locations(vmlinux->info, vmlinux->text_start + inside,
				    locations);
		ref.built = vmlinux->file->st.st_mtime;
	}
	locations_set_function(locations, g_strdup(function));
	return frame_builder_frames(builder, &ref, offset, flags, locations);
}
