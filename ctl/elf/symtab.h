/* SPDX-License-Identifier: GPL-2.0 */
/* Reads ELF symbol tables into address ranges. */
#ifndef SAMPCTL_ELF_SYMTAB_H
#define SAMPCTL_ELF_SYMTAB_H

#include "elf/elf_file.h"
#include "util/ranges.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_VARIABLE,
};

/*
 * Returns the sorted ranges of the symbols of @count files, of which some may
 * be NULL. Among aliases the public name is kept. A name is valid while its
 * file is open.
 */
GArray *symtab_read(struct elf_file *const *files, size_t count,
		    enum symbol_kind kind);

/* Like ranges_find(), but knows that one symbol can lie inside another. */
const struct range *symtab_find(const GArray *symbols, u64 addr);

#endif
