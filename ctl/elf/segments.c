// SPDX-License-Identifier: GPL-2.0
/* Looks up offsets and addresses in the loadable segments. */
#include "elf/segments.h"

#include <unistd.h>

#define MAX_SEGMENTS 64

GArray *segments_read(const struct elf_file *file)
{
	GArray *segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
	GElf_Phdr phdr;

	for (int i = 0; i < file->header.e_phnum; i++) {
		if (segments->len < MAX_SEGMENTS &&
		    gelf_getphdr(file->elf, i, &phdr) && phdr.p_type == PT_LOAD)
			g_array_append_val(segments, phdr);
	}
	return segments;
}

bool segments_address(const GArray *segments, u64 offset, u64 end_offset,
		      u64 *addr)
{
	for (u32 i = 0; i < segments->len; i++) {
		const GElf_Phdr *phdr = &g_array_index(segments, GElf_Phdr, i);

		if (phdr->p_flags & PF_X && end_offset > phdr->p_offset &&
		    offset < phdr->p_offset + phdr->p_filesz) {
			*addr = offset - phdr->p_offset + phdr->p_vaddr;
			return true;
		}
	}
	return false;
}

static const GElf_Phdr *segment_at(const GArray *segments, u64 addr)
{
	for (u32 i = 0; i < segments->len; i++) {
		const GElf_Phdr *phdr = &g_array_index(segments, GElf_Phdr, i);

		if (addr - phdr->p_vaddr < phdr->p_memsz)
			return phdr;
	}
	return NULL;
}

bool segments_code_offset(const GArray *segments, u64 mapped_addr,
			  u64 mapped_offset, bool is_data, u64 addr, u64 *offset)
{
	for (u32 i = 0; i < segments->len; i++) {
		const GElf_Phdr *phdr = &g_array_index(segments, GElf_Phdr, i);

		/* Two segments can share a page of the file. */
		if (mapped_offset >= phdr->p_offset + phdr->p_filesz ||
		    is_data != !(phdr->p_flags & PF_X))
			continue;
		addr += mapped_offset - phdr->p_offset + phdr->p_vaddr -
			mapped_addr;
		phdr = segment_at(segments, addr);
		if (!phdr || !(phdr->p_flags & PF_X))
			return false;
		*offset = addr - phdr->p_vaddr + phdr->p_offset;
		return true;
	}
	return false;
}

size_t segments_copy(const GArray *segments, const struct elf_file *file,
		     u64 addr, void *buffer, size_t size)
{
	const GElf_Phdr *phdr = segment_at(segments, addr);
	u64 skip = phdr ? addr - phdr->p_vaddr : 0;
	ssize_t got;

	if (!phdr || skip >= phdr->p_filesz)
		return 0;
	got = pread(file->fd, buffer, MIN(size, phdr->p_filesz - skip),
		    phdr->p_offset + skip);
	return MAX(got, 0);
}

bool segments_contain(const GArray *segments, u64 addr)
{
	return segment_at(segments, addr);
}
