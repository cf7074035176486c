// SPDX-License-Identifier: GPL-2.0
/* Tries the package and then the unit's own file, and keeps a package that fits. */
#include "symbols/split_dwarf.h"

#include <dwarf.h>

#include "elf/die_string.h"

struct split_dwarf {
	const struct search_path *search_path;
	struct lookup_context context;
	char *path;
	struct split_file *package;
	bool package_sought;
	u64 budget;
	char *problem;
};

struct unit_search {
	struct split_dwarf *split;
	Dwarf_Die *skeleton;
	struct split_file *file;
	struct split_unit *unit;
	bool too_large;
};

struct split_dwarf *split_dwarf_create(const struct search_path *search_path,
				       const struct lookup_context *context,
				       const char *path)
{
	struct split_dwarf *split = g_new0(struct split_dwarf, 1);

	split->search_path = search_path;
	split->context = *context;
	file_root_get(context->root);
	split->path = g_strdup(path);
	split->budget = MAX_ELF_LOAD;
	return split;
}

void split_dwarf_destroy(struct split_dwarf *split)
{
	g_clear_pointer(&split->package, split_file_put);
	file_root_put(split->context.root);
	g_free(split->problem);
	g_free(split->path);
	g_free(split);
}

static bool has_unit(struct elf_file *elf, void *data)
{
	struct unit_search *search = data;
	u64 budget = search->split->budget;

	search->file = split_file_create(elf, &budget);
	search->too_large |= !search->file;
	if (search->file)
		search->unit = split_unit_create(search->file, search->skeleton);
	if (search->unit)
		search->split->budget = budget;
	else
		g_clear_pointer(&search->file, split_file_put);
	return search->unit;
}

static void try_file(struct unit_search *search, const char *path)
{
	struct split_dwarf *split = search->split;

	if (!search->unit)
		search_path_offer(split->search_path, &split->context, path,
				  has_unit, search);
}

static void try_package(struct unit_search *search)
{
	struct split_dwarf *split = search->split;
	g_autofree char *path = g_strconcat(split->path, ".dwp", NULL);
	g_autofree char *installed = g_strconcat("/usr/lib/debug", path, NULL);

	if (split->package)
		search->unit =
			split_unit_create(split->package, search->skeleton);
	if (split->package_sought)
		return;
	split->package_sought = true;
	try_file(search, path);
	try_file(search, installed);
	split->package = g_steal_pointer(&search->file);
}

static const char *path_of(Dwarf_Die *skeleton, unsigned int name)
{
	const char *path = die_string(skeleton, name);

	return path && strnlen(path, PATH_MAX) < PATH_MAX ? path : NULL;
}

static void try_own_file(struct unit_search *search, const char *name)
{
	const char *built_in = path_of(search->skeleton, DW_AT_comp_dir);
	g_autofree char *directory = g_path_get_dirname(search->split->path);
	g_autofree char *base = g_path_get_basename(name);
	g_autofree char *as_built =
		g_build_filename(g_path_is_absolute(name) || !built_in ? "/" :
									 built_in,
				 name, NULL);
	g_autofree char *relative = g_build_filename(directory, name, NULL);
	g_autofree char *beside = g_build_filename(directory, base, NULL);

	try_file(search, as_built);
	try_file(search, relative);
	try_file(search, beside);
	g_clear_pointer(&search->file, split_file_put);
}

struct split_unit *split_dwarf_find(void *data, Dwarf_Die *skeleton)
{
	struct unit_search search = { .split = data, .skeleton = skeleton };
	const char *name = path_of(skeleton, DW_AT_dwo_name) ?:
				   path_of(skeleton, DW_AT_GNU_dwo_name);
	struct split_dwarf *split = data;

	try_package(&search);
	if (name && !search.unit)
		try_own_file(&search, name);
	if (search.unit || split->problem)
		return search.unit;
	split->problem =
		search.too_large ?
			g_strdup("is damaged, or needs more than 512 MiB") :
			g_strdup_printf("is missing: no %s or %s.dwp of this build was found (see --symfs)",
					name ?: ".dwo", basename(split->path));
	return NULL;
}

const char *split_dwarf_problem(const struct split_dwarf *split)
{
	return split->problem;
}
