/* SPDX-License-Identifier: GPL-2.0 */
/* Opens an ELF file and reads its sections, within limits. */
#ifndef SAMPCTL_ELF_ELF_FILE_H
#define SAMPCTL_ELF_ELF_FILE_H

#include <gelf.h>
#include <glib.h>
#include <sys/stat.h>

#include "util/types.h"

/* The most that one file may make sampctl read or inflate for one purpose. */
#define MAX_ELF_LOAD ((u64)512 << 20)

/* An ELF file that may be damaged or hostile, and may change while open. */
struct elf_file {
	int fd;
	struct stat st;
	Elf *elf;
	GElf_Ehdr header;
	bool mapped; /* Its sections cost no memory until they are touched. */
	bool copied; /* @fd is a copy in memory, and @st is of the original. */
	char *build_id; /* In hexadecimal, or NULL. */
	GSList *inflated; /* The contents of sections that were compressed. */
};

/* Takes over @fd, which may be -1. Returns NULL if it is no ELF file. */
struct elf_file *elf_file_create(int fd);
struct elf_file *elf_file_from_memory(const void *image, size_t size);
void elf_file_destroy(struct elf_file *file);
DEFINE_DESTROY(elf_file)

/*
 * The server of a FUSE or network mount may hang later, and any read or close with
 * it. So this trades a small file there for a copy. @file may be NULL.
 */
void elf_file_copy_if_remote(struct elf_file *file);

/* How many there are in the whole process. Each holds a descriptor. */
u32 elf_files_open(void);

/* Whether it has been written to since it was opened. */
bool elf_file_changed(const struct elf_file *file);

/* Finds a section that has contents. @file and @header may be NULL. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name,
			  GElf_Shdr *header);
const char *elf_file_section_name(const struct elf_file *file,
				  const GElf_Shdr *header);

/* How much memory it takes to use the section. */
u64 elf_file_section_cost(const struct elf_file *file, Elf_Scn *section);

/* Returns NULL if @section is NULL, damaged or too large. */
Elf_Data *elf_file_data(const struct elf_file *file, Elf_Scn *section);

/* The same for a table of strings, with its last string terminated. */
Elf_Data *elf_file_strings(const struct elf_file *file, size_t index);

/* The data of .debug_KIND as libdw has it, once that has begun on @elf; or NULL. */
Elf_Data *debug_section(Elf *elf, const char *kind);

/* Finds the build ID among raw notes. Returns it in hexadecimal, or NULL. */
char *build_id_from_notes(const void *notes, size_t size);
char *build_id_text(const u8 *bytes, size_t size);

#endif
