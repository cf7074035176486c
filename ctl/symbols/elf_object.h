/* SPDX-License-Identifier: GPL-2.0 */
/* An executable, a library or the vDSO, loaded for naming and unwinding. */
#ifndef SAMPCTL_SYMBOLS_ELF_OBJECT_H
#define SAMPCTL_SYMBOLS_ELF_OBJECT_H

#include "symbols/debuginfo.h"
#include "symbols/frame_builder.h"
#include "unwind/rule.h"
#include "util/attachment.h"

/*
 * Its addresses are those of the ELF file, which addr2line takes, and which a
 * frame records as its offset.
 */
struct elf_object {
	struct frame_builder *builder;
	struct object_ref ref;
	struct elf_file *file; /* Not owned. */
	char *path;
	const struct arch *arch;
	GArray *segments;
	struct debuginfo *info;
	struct gotable *go;
	struct plt *plt;
	Dwarf_CFI *eh_frame;
	GHashTable *sites;
	GHashTable *return_sites; /* The results of is_return_site(). */
	struct attachment values; /* Where the arguments of its functions are. */
	bool expects_gaps; /* Make no note of missing symbols. */
};

/* What is known of one address. See code_site_at(). */
struct code_site {
	u64 key;
	struct rule *rule;
	struct frames *frames;
};

/* @id is the object's number in the dictionary. */
struct elf_object *elf_object_create(struct frame_builder *builder, u32 id,
				     struct elf_file *file,
				     struct file_root *root);
void elf_object_destroy(struct elf_object *object);

/* The frames of @addr, to be freed. Unlike code_site_at(), finds no rule. */
struct frames *elf_object_frames(struct elf_object *object, u64 addr, u32 flags);

char *elf_object_variable(struct elf_object *object, u64 addr);

/* "name" or "name+0x10", to be freed. */
char *name_with_offset(const char *name, u64 offset);

#endif
