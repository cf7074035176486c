// SPDX-License-Identifier: GPL-2.0
/* Checks how much libdw would read for .eh_frame before letting it. */
#include "elf/eh_frame.h"

static bool is_within_limit(const struct elf_file *file, const char *name)
{
	Elf_Scn *section = elf_file_section(file, name, NULL);

	return !section || elf_file_section_cost(file, section) <= MAX_ELF_LOAD;
}

Dwarf_CFI *eh_frame_open(const struct elf_file *file)
{
	bool whole_file = !elf_file_section(file, ".eh_frame", NULL);

	/* Without the section, libdw reads all that follows the segment. */
	if (whole_file &&
	    (file->header.e_shnum || (u64)file->st.st_size > MAX_ELF_LOAD))
		return NULL;
	if (!is_within_limit(file, ".eh_frame") ||
	    !is_within_limit(file, ".eh_frame_hdr") || elf_file_changed(file))
		return NULL;
	return dwarf_getcfi_elf(file->elf);
}
