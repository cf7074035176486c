/* SPDX-License-Identifier: GPL-2.0 */
/* Decompresses a section in memory, all at once or from its start as needed. */
#ifndef SAMPCTL_ELF_COMPRESSED_H
#define SAMPCTL_ELF_COMPRESSED_H

#include "elf/elf_file.h"

/*
 * libelf and libdw see an ordinary section, which is as long as was asked for.
 * It only grows and never moves, and its memory belongs to the file.
 */
struct compressed_section;

/* The section is empty at first. Returns NULL if it is not compressed, or damaged. */
struct compressed_section *compressed_section_create(struct elf_file *file,
						     Elf_Scn *section);
void compressed_section_destroy(struct compressed_section *section);
DEFINE_DESTROY(compressed_section)

/*
 * Makes the section @size bytes long, unless it is longer already or ends
 * sooner. After a failure, none of its contents may be used.
 */
bool compressed_section_extend(struct compressed_section *section, u64 size);

const Elf_Data *compressed_section_data(const struct compressed_section *section);

/* Decompresses all of a section, if it is compressed. */
bool decompress_section(struct elf_file *file, Elf_Scn *section);

#endif
