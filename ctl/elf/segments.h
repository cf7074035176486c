/* SPDX-License-Identifier: GPL-2.0 */
/* Translates between the file offsets and the addresses of an ELF file. */
#ifndef SAMPCTL_ELF_SEGMENTS_H
#define SAMPCTL_ELF_SEGMENTS_H

#include "elf/elf_file.h"

/* Returns the loadable segments of @file, as an array of GElf_Phdr. */
GArray *segments_read(const struct elf_file *file);

/* The address of code that lies between two offsets in the file. */
bool segments_address(const GArray *segments, u64 offset, u64 end_offset,
		      u64 *addr);

/*
 * The file's offset of the code at @addr of a process, which has the file's page at
 * @mapped_offset at @mapped_addr, as code or not. Returns false if no code of the
 * file belongs there.
 */
bool segments_code_offset(const GArray *segments, u64 mapped_addr,
			  u64 mapped_offset, bool is_data, u64 addr, u64 *offset);

/* Copies the bytes from @addr on, as far as its segment goes. */
size_t segments_copy(const GArray *segments, const struct elf_file *file,
		     u64 addr, void *buffer, size_t size);

bool segments_contain(const GArray *segments, u64 addr);

#endif
