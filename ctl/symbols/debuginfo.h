/* SPDX-License-Identifier: GPL-2.0 */
/* The DWARF and the symbols of an object, with those of its debug files. */
#ifndef SAMPCTL_SYMBOLS_DEBUGINFO_H
#define SAMPCTL_SYMBOLS_DEBUGINFO_H

#include "elf/lines.h"
#include "elf/overloads.h"
#include "symbols/split_dwarf.h"
#include "util/ranges.h"

struct debuginfo {
	struct elf_file *file; /* The object itself, not owned. */
	struct elf_file *separate;
	struct elf_file *mini; /* The symbols in .gnu_debugdata. */
	struct elf_file *shared; /* From dwz. */
	Dwarf *dwarf;
	Dwarf *shared_dwarf;
	struct lazy_units *lazy;
	struct lines *lines;
	struct split_dwarf *split;
	GArray *functions;
	struct overloads *overloads;
	GArray *variables;
	const char *problem; /* Why DWARF that exists is not used. */
};

enum debuginfo_flags {
	/* Compilation units are decompressed only when they are needed. */
	DEBUGINFO_LAZY = 1 << 0,
	/* The location lists and type units that arguments need are loaded too. */
	DEBUGINFO_VALUES = 1 << 1,
};

struct debuginfo *debuginfo_create(const struct search_path *search_path,
				   const struct lookup_context *context,
				   struct elf_file *file, const char *path,
				   u32 flags);
void debuginfo_destroy(struct debuginfo *info);

/* Builds now the indexes that the first lookups would. */
void debuginfo_preload(struct debuginfo *info);

/* As lines_find(). This can find a problem too. */
void debuginfo_locations(struct debuginfo *info, u64 addr, GArray *locations);

/* Adds its parameters to the name of a function whose symbol has an overload. */
void debuginfo_tell_apart(struct debuginfo *info,
			  struct source_location *location);

const struct range *debuginfo_function(struct debuginfo *info, u64 addr);
const struct range *debuginfo_variable(struct debuginfo *info, u64 addr);

#endif
