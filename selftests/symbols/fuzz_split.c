// SPDX-License-Identifier: GPL-2.0
/* Looks up the code of a sound program in a damaged .dwo or .dwp. */
#include <fcntl.h>

#include "elf/lines.h"

#define STEP 7

static struct split_unit *find(void *file, Dwarf_Die *skeleton)
{
	return split_unit_create(file, skeleton);
}

static void question(struct split_file *split)
{
	struct elf_file *program __destroy(elf_file) = elf_file_create(
		open(BUILD_DIR "/stacks/programs/split", O_RDONLY));
	Dwarf *dwarf = dwarf_begin_elf(program->elf, DWARF_C_READ, NULL);
	struct lines *lines = lines_create(dwarf, NULL);
	GElf_Shdr text;

	g_assert_nonnull(elf_file_section(program, ".text", &text));
	lines_set_split_finder(lines, find, split);
	for (u64 at = 0; at < text.sh_size; at += STEP) {
		g_autoptr(GArray) locations = locations_create();

		lines_find(lines, text.sh_addr + at, locations);
	}
	lines_destroy(lines);
	dwarf_end(dwarf);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct elf_file *file __destroy(elf_file) =
		elf_file_from_memory(data, size);
	u64 budget = 16 << 20;
	struct split_file *split = file ? split_file_create(file, &budget) : NULL;

	if (split) {
		question(split);
		split_file_put(split);
	}
	return 0;
}
