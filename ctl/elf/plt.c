// SPDX-License-Identifier: GPL-2.0
/* Decodes a stub to find its GOT slot, whose relocation has the name. */
#include "elf/plt.h"

#include <unistd.h>

#include "elf/demangle.h"

#define STUB_SIZE 16

static const char *const section_names[] = { ".plt", ".plt.sec", ".plt.got",
					     ".iplt" };

struct plt {
	const struct elf_file *file;
	GElf_Shdr sections[G_N_ELEMENTS(section_names)];
};

struct plt *plt_create(const struct elf_file *file)
{
	struct plt *plt = g_new0(struct plt, 1);

	plt->file = file;
	for (size_t i = 0; i < G_N_ELEMENTS(section_names); i++) {
		if (!elf_file_section(file, section_names[i], &plt->sections[i]))
			plt->sections[i].sh_size = 0;
	}
	return plt;
}

void plt_destroy(struct plt *plt)
{
	g_free(plt);
}

static const GElf_Shdr *section_at(const struct plt *plt, u64 addr)
{
	for (size_t i = 0; i < G_N_ELEMENTS(plt->sections); i++) {
		if (addr - plt->sections[i].sh_addr < plt->sections[i].sh_size)
			return &plt->sections[i];
	}
	return NULL;
}

bool plt_contains(const struct plt *plt, u64 addr)
{
	return section_at(plt, addr);
}

/* Every linker's stub has one "jmp *slot(%rip)". */
static u64 x86_64_slot(const u8 *stub, size_t size, u64 addr)
{
	const u8 *jump = memmem(stub, size, "\xff\x25", 2);
	s32 distance;

	if (!jump || jump + 6 > stub + size)
		return 0;
	memcpy(&distance, jump + 2, sizeof(distance));
	return addr + (jump + 6 - stub) + distance;
}

/* "adrp x16, page; ldr x17, [x16, offset]" */
static u64 arm64_slot(const u8 *stub, u64 addr)
{
	u32 code[2];
	s32 pages;

	memcpy(code, stub, sizeof(code));
	if ((code[0] & 0x9f00001f) != 0x90000010 ||
	    (code[1] & 0xffc003ff) != 0xf9400211)
		return 0;
	pages = (s32)((code[0] >> 5 << 2 | (code[0] >> 29 & 3)) << 11) >> 11;
	return (addr & ~0xfffULL) + (s64)pages * 4096 +
	       (u64)(code[1] >> 10 & 0xfff) * 8;
}

/* The address of the pointer that the stub at @addr jumps through, or 0. */
static u64 slot_of(const struct plt *plt, const GElf_Shdr *section, u64 addr)
{
	size_t size = section->sh_entsize == 8 ? 8 : STUB_SIZE;
	u64 skip = (addr - section->sh_addr) / size * size;
	u8 stub[STUB_SIZE] = {};

	if (pread(plt->file->fd, stub, size, section->sh_offset + skip) < 0)
		return 0;
	switch (plt->file->header.e_machine) {
	case EM_X86_64:
		return x86_64_slot(stub, size, section->sh_addr + skip);
	case EM_AARCH64:
		return arm64_slot(stub, section->sh_addr + skip);
	default:
		return 0;
	}
}

static u32 symbol_of_slot(const struct elf_file *file, const char *section,
			  u64 slot)
{
	Elf_Data *data =
		elf_file_data(file, elf_file_section(file, section, NULL));
	GElf_Rela rela;

	for (int i = 0; gelf_getrela(data, i, &rela); i++) {
		if (rela.r_offset == slot)
			return GELF_R_SYM(rela.r_info);
	}
	return 0;
}

static const char *dynamic_symbol_name(const struct elf_file *file, u32 index)
{
	GElf_Shdr shdr;
	Elf_Scn *table = elf_file_section(file, ".dynsym", &shdr);
	Elf_Data *names;
	GElf_Sym sym;

	if (!index || !gelf_getsym(elf_file_data(file, table), index, &sym))
		return NULL;
	names = elf_file_strings(file, shdr.sh_link);
	if (!names || sym.st_name >= names->d_size)
		return NULL;
	return (char *)names->d_buf + sym.st_name;
}

char *plt_name(const struct plt *plt, u64 addr)
{
	const GElf_Shdr *section = section_at(plt, addr);
	u64 slot = section ? slot_of(plt, section, addr) : 0;
	g_autofree char *name = NULL;
	const char *symbol;

	if (!slot)
		return NULL;
	symbol = dynamic_symbol_name(plt->file,
				     symbol_of_slot(plt->file, ".rela.plt", slot) ?:
					     symbol_of_slot(plt->file,
							    ".rela.dyn", slot));
	if (!symbol)
		return NULL;
	name = demangle(symbol);
	return g_strconcat(name, "@plt", NULL);
}
