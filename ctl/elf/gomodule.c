// SPDX-License-Identifier: GPL-2.0
/*
 * Searches for the runtime's moduledata, which has no symbol once the program is
 * stripped. It begins with a pointer to the table, and one to the table's names.
 */
#include "elf/gomodule.h"

/* Its words, as in src/runtime/symtab.go. */
enum module_word {
	MODULE_TABLE = 0,
	MODULE_NAMES = 1,
	MODULE_TEXT = 22,
	MODULE_FUNCTION_DATA_1_18 = 38,
	MODULE_FUNCTION_DATA_1_20 = 40,
	NR_MODULE_WORDS,
};

/* Returns the section's contents, and sets its address. */
static struct cursor section_at(const struct elf_file *file, const char *name,
				u64 *addr)
{
	GElf_Shdr shdr = {};
	Elf_Scn *section = elf_file_section(file, name, &shdr);

	*addr = shdr.sh_addr;
	return cursor_of(elf_file_data(file, section));
}

static bool read_header(struct gomodule *module, struct cursor at)
{
	module->table = at;
	module->magic = cursor_number(&at, 4);
	if ((module->magic != GO_MAGIC_1_18 && module->magic != GO_MAGIC_1_20) ||
	    cursor_number(&at, 2))
		return false;
	module->quantum = cursor_number(&at, 1);
	module->word_size = cursor_number(&at, 1);
	if (!module->quantum ||
	    (module->word_size != 4 && module->word_size != 8))
		return false;
	for (int i = 0; i < NR_HEADER_WORDS; i++)
		module->header[i] = cursor_number(&at, module->word_size);
	return module->header[HEADER_INDEX] < cursor_left(&module->table);
}

/* Returns the table's address, or 0. */
static u64 find_table(const struct elf_file *file, struct gomodule *module)
{
	struct cursor at;
	u64 addr;

	if (read_header(module, section_at(file, ".gopclntab", &addr)) ||
	    read_header(module, section_at(file, ".data.rel.ro.gopclntab", &addr)))
		return addr;
	if (!elf_file_section(file, ".go.buildinfo", NULL))
		return 0;
	/* In position-independent code, the C linker merges it with other data. */
	for (at = section_at(file, ".data.rel.ro", &addr); cursor_left(&at);
	     cursor_take(&at, 4), addr += 4) {
		if (read_header(module, at))
			return addr;
	}
	return 0;
}

/* Some linkers leave a pointer 0 in the file, if a relocation is to fill it in. */
static void relocate(const struct elf_file *file, u8 *data, size_t size, u64 addr)
{
	Elf_Scn *section = elf_file_section(file, ".rela.dyn", NULL) ?:
				   elf_file_section(file, ".rela", NULL);
	Elf_Data *relocations = elf_file_data(file, section);
	GElf_Rela rela;

	for (int i = 0; size >= 8 && gelf_getrela(relocations, i, &rela); i++) {
		if (!GELF_R_SYM(rela.r_info) && rela.r_offset - addr <= size - 8)
			memcpy(data + (rela.r_offset - addr), &rela.r_addend, 8);
	}
}

static bool search_section(const struct elf_file *file, const char *name,
			   u64 table, struct gomodule *module)
{
	size_t word = module->word_size;
	u64 addr;
	struct cursor at = section_at(file, name, &addr);
	g_autofree u8 *copy = g_memdup2(at.at, cursor_left(&at));

	relocate(file, copy, cursor_left(&at), addr);
	for (at = cursor_over(copy, cursor_left(&at));
	     cursor_left(&at) >= NR_MODULE_WORDS * word; at.at += word) {
		if (cursor_number_at(at, MODULE_TABLE * word, word) != table ||
		    cursor_number_at(at, MODULE_NAMES * word, word) !=
			    table + module->header[HEADER_NAMES])
			continue;
		module->text = cursor_number_at(at, MODULE_TEXT * word, word);
		module->function_data =
			cursor_number_at(at,
					 word * (module->magic == GO_MAGIC_1_18 ?
							 MODULE_FUNCTION_DATA_1_18 :
							 MODULE_FUNCTION_DATA_1_20),
					 word);
		return true;
	}
	return false;
}

bool gomodule_find(const struct elf_file *file, struct gomodule *module)
{
	u64 table = find_table(file, module);

	if (!table)
		return false;
	/* From Go 1.26 the header no longer has it. */
	module->text = module->header[HEADER_TEXT];
	module->function_data = 0;
	if (!search_section(file, ".go.module", table, module))
		search_section(file, ".noptrdata", table, module);
	return module->text;
}
