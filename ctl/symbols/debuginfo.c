// SPDX-License-Identifier: GPL-2.0
/* Finds an object's debug files, and reads each index when it is first needed. */
#include "symbols/debuginfo.h"

#include <lzma.h>

#include "elf/demangle.h"
#include "elf/dwarf_sections.h"
#include "elf/symtab.h"

#define MAX_MINI_SIZE (64 << 20)
#define DAMAGED "is damaged"

static struct elf_file *open_mini(const struct elf_file *file)
{
	Elf_Data *packed =
		elf_file_data(file,
			      elf_file_section(file, ".gnu_debugdata", NULL));
	uint64_t memory_limit = 2 * (u64)MAX_MINI_SIZE;
	size_t read = 0, written = 0;
	g_autofree u8 *image = NULL;

	if (!packed)
		return NULL;
	/* Pages that are not written to cost nothing. */
	image = g_try_malloc(MAX_MINI_SIZE);
	if (!image ||
	    lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed->d_buf,
				      &read, packed->d_size, image, &written,
				      MAX_MINI_SIZE) != LZMA_OK)
		return NULL;
	return elf_file_from_memory(image, written);
}

static Dwarf *open_dwarf(struct debuginfo *info, struct elf_file *file, u32 flags)
{
	bool with_values = flags & DEBUGINFO_VALUES;
	Dwarf *dwarf = NULL;

	if (dwarf_sections_choose(file, with_values) > MAX_ELF_LOAD) {
		info->problem = "needs more than 512 MiB";
		return NULL;
	}
	if (flags & DEBUGINFO_LAZY)
		info->lazy = lazy_units_create(file);
	if (!info->lazy || !lazy_units_damaged(info->lazy))
		dwarf = dwarf_sections_open(file);
	if (!dwarf)
		info->problem = DAMAGED;
	return dwarf;
}

struct debuginfo *debuginfo_create(const struct search_path *search_path,
				   const struct lookup_context *context,
				   struct elf_file *file, const char *path,
				   u32 flags)
{
	struct debuginfo *info = g_new0(struct debuginfo, 1);
	struct elf_file *source = file;

	info->file = file;
	if (!has_dwarf(file))
		info->separate = search_path_find_debug_file(search_path,
							     context, file, path);
	if (!info->separate)
		info->mini = open_mini(file);
	if (info->separate && has_dwarf(info->separate))
		source = info->separate;
	if (!has_dwarf(source) && !elf_file_section(source, ".debug_frame", NULL))
		return info;

	info->shared = search_path_find_shared_dwarf(search_path, context,
						     source, path);
	elf_file_copy_if_remote(info->separate);
	elf_file_copy_if_remote(info->shared);
	info->dwarf = open_dwarf(info, source, flags);
	if (!info->dwarf)
		return info;
	if (info->shared)
		info->shared_dwarf =
			open_dwarf(info, info->shared, flags & ~DEBUGINFO_LAZY);
	if (info->shared_dwarf)
		dwarf_setalt(info->dwarf, info->shared_dwarf);
	info->lines = lines_create(info->dwarf, info->lazy);
	info->split = split_dwarf_create(search_path, context, path);
	lines_set_split_finder(info->lines, split_dwarf_find, info->split);
	return info;
}

void debuginfo_destroy(struct debuginfo *info)
{
	g_clear_pointer(&info->variables, g_array_unref);
	g_clear_pointer(&info->overloads, overloads_destroy);
	g_clear_pointer(&info->functions, g_array_unref);
	g_clear_pointer(&info->lines, lines_destroy);
	g_clear_pointer(&info->split, split_dwarf_destroy);
	g_clear_pointer(&info->lazy, lazy_units_destroy);
	dwarf_end(info->dwarf);
	dwarf_end(info->shared_dwarf);
	g_clear_pointer(&info->shared, elf_file_destroy);
	g_clear_pointer(&info->mini, elf_file_destroy);
	g_clear_pointer(&info->separate, elf_file_destroy);
	g_free(info);
}

void debuginfo_locations(struct debuginfo *info, u64 addr, GArray *locations)
{
	if (!info->lines)
		return;
	lines_find(info->lines, addr, locations);
	if (info->lazy && lazy_units_damaged(info->lazy)) {
		g_clear_pointer(&info->lines, lines_destroy);
		g_array_set_size(locations, 0);
		info->problem = DAMAGED;
	}
}

static const struct range *find(struct debuginfo *info, GArray **symbols,
				enum symbol_kind kind, u64 addr)
{
	struct elf_file *files[] = { info->file, info->separate, info->mini };

	if (!*symbols)
		*symbols = symtab_read(files, G_N_ELEMENTS(files), kind);
	return symtab_find(*symbols, addr);
}

const struct range *debuginfo_function(struct debuginfo *info, u64 addr)
{
	return find(info, &info->functions, SYMBOL_FUNCTION, addr);
}

const struct range *debuginfo_variable(struct debuginfo *info, u64 addr)
{
	return find(info, &info->variables, SYMBOL_VARIABLE, addr);
}

void debuginfo_tell_apart(struct debuginfo *info, struct source_location *location)
{
	if (location->has_parameters || !location->symbol ||
	    !may_be_overloaded(location->symbol))
		return;
	if (!info->overloads) {
		debuginfo_function(info, 0);
		info->overloads = overloads_create(info->functions);
	}
	location->has_parameters =
		overloads_have_twin(info->overloads, location->symbol);
	if (location->has_parameters) {
		g_free(location->function);
		location->function = demangle_with_parameters(location->symbol);
	}
}

void debuginfo_preload(struct debuginfo *info)
{
	debuginfo_function(info, 0);
	debuginfo_variable(info, 0);
	if (info->lines)
		lines_preload(info->lines);
}
