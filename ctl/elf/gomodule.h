/* SPDX-License-Identifier: GPL-2.0 */
/* Finds Go's table of functions, and the two addresses that its offsets are from. */
#ifndef SAMPCTL_ELF_GOMODULE_H
#define SAMPCTL_ELF_GOMODULE_H

#include "elf/cursor.h"
#include "elf/elf_file.h"

#define GO_MAGIC_1_18 0xfffffff0
#define GO_MAGIC_1_20 0xfffffff1

/* The table begins with its magic and four bytes, and then has these words. */
enum go_header_word {
	HEADER_FUNCTIONS,
	HEADER_FILES,
	HEADER_TEXT,
	HEADER_NAMES,
	HEADER_UNITS,
	HEADER_FILE_NAMES,
	HEADER_PROGRAMS,
	HEADER_INDEX,
	NR_HEADER_WORDS,
};

struct gomodule {
	struct cursor table; /* Belongs to the file. */
	u32 magic;
	u8 quantum; /* The smallest size of an instruction. */
	u8 word_size;
	u64 header[NR_HEADER_WORDS];
	u64 text;
	u64 function_data; /* 0 if it is unknown. */
};

/* Returns false if @file has no Go code, or that of a Go before 1.18. */
bool gomodule_find(const struct elf_file *file, struct gomodule *module);

#endif
