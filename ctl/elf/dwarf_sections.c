// SPDX-License-Identifier: GPL-2.0
/*
 * libdw reads and inflates every section that it knows, and opens whatever path
 * a link section names. So those that we do not need are marked as empty, in
 * memory only.
 */
#include "elf/dwarf_sections.h"

#include <fnmatch.h>

#include "elf/compressed.h"

static bool is_needed(const char *name, bool with_values)
{
	static const char *const needed[] = {
		"info",	       "abbrev", "aranges",  "line",
		"line_str",    "ranges", "rnglists", "str",
		"str_offsets", "addr",	 "frame",    NULL,
	};
	static const char *const for_values[] = { "loc", "loclists", "types",
						  NULL };
	const char *kind = strchr(name, '_');

	if (!g_str_has_prefix(name, ".debug_") &&
	    !g_str_has_prefix(name, ".zdebug_"))
		return false;
	return g_strv_contains(needed, kind + 1) ||
	       (with_values && g_strv_contains(for_values, kind + 1));
}

u64 dwarf_sections_choose(const struct elf_file *file, bool with_values)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;
	u64 cost = 0;

	while ((section = elf_nextscn(file->elf, section))) {
		const char *name;

		if (!gelf_getshdr(section, &shdr))
			return UINT64_MAX;
		name = elf_file_section_name(file, &shdr);
		if (shdr.sh_type == SHT_NOBITS || !strstr(name, "debug"))
			continue;
		if (is_needed(name, with_values)) {
			cost += MIN(elf_file_section_cost(file, section),
				    MAX_ELF_LOAD + 1);
			continue;
		}
		shdr.sh_type = SHT_NOBITS;
		if (!gelf_update_shdr(section, &shdr))
			return UINT64_MAX;
	}
	return cost;
}

static bool inflate_needed_sections(struct elf_file *file)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;

	/* Whatever was not chosen is empty by now. */
	while ((section = elf_nextscn(file->elf, section))) {
		if (gelf_getshdr(section, &shdr) && shdr.sh_type != SHT_NOBITS &&
		    strstr(elf_file_section_name(file, &shdr), "debug") &&
		    !decompress_section(file, section))
			return false;
	}
	return true;
}

/* libdw would read past a section whose last string has no NUL, so check. */
static bool strings_are_ended(const struct elf_file *file)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;

	while ((section = elf_nextscn(file->elf, section))) {
		const Elf_Data *data;

		if (!gelf_getshdr(section, &shdr) || shdr.sh_type == SHT_NOBITS ||
		    fnmatch("*debug*_str", elf_file_section_name(file, &shdr), 0))
			continue;
		data = elf_getdata(section, NULL);
		if (data && data->d_buf && data->d_size &&
		    ((const char *)data->d_buf)[data->d_size - 1])
			return false;
	}
	return true;
}

Dwarf *dwarf_sections_open(struct elf_file *file)
{
	Dwarf *dwarf = NULL;

	if (inflate_needed_sections(file))
		dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	if (dwarf && !strings_are_ended(file))
		g_clear_pointer(&dwarf, dwarf_end);
	return dwarf;
}
