/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads the table by which Go's runtime, from 1.18 on, names and unwinds its
 * own stacks (pclntab). Stripping leaves the table in.
 */
#ifndef SAMPCTL_ELF_GOTABLE_H
#define SAMPCTL_ELF_GOTABLE_H

#include "elf/elf_file.h"
#include "unwind/rule.h"

struct gotable;

/* Returns NULL if @file has none. */
struct gotable *gotable_create(const struct elf_file *file);
void gotable_destroy(struct gotable *table);

/* Fills the empty @locations, if @addr is in Go code. */
bool gotable_location(const struct gotable *table, u64 addr, GArray *locations);

struct rule *gotable_rule(const struct gotable *table, const struct arch *arch,
			  u64 pc, bool is_return);

#endif
