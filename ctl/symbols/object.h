/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_OBJECT_H
#define SAMPCTL_SYMBOLS_OBJECT_H

#include "symbols/debuginfo.h"
#include "symbols/frame_builder.h"
#include "unwind/rule.h"

/*
 * An executable, a library or the vDSO. Its addresses are those of the ELF file,
 * which addr2line takes, and which a frame records as its offset.
 */
struct object {
	struct namer *namer;
	struct naming naming;
	struct elf_file *file; /* Not owned. */
	char *path;
	const struct arch *arch;
	GArray *segments;
	struct debuginfo *info;
	struct gotable *go;
	struct plt *plt;
	Dwarf_CFI *eh_frame;
	GHashTable *sites;
	GHashTable *return_sites; /* Verdicts on addresses that may be junk. */
	bool expects_gaps; /* No package would name all of it. */
};

/* All that is needed of one address, found once. */
struct site {
	u64 key;
	struct rule *rule;
	struct frames *frames;
};

/* @id is the object's number in the dictionary. */
struct object *object_create(struct namer *namer, u32 id, struct elf_file *file,
			     struct origin *origin);
void object_destroy(struct object *object);

/* @flags is FRAME_RETURN or 0. */
const struct site *object_site(struct object *object, u64 addr, u32 flags);

/* Whether code could return to @addr, for all that its instructions show. */
bool object_is_return_site(struct object *object, u64 addr);

/* Only the names. They are to be freed. */
struct frames *object_frames(struct object *object, u64 addr, u32 flags);

char *object_variable(struct object *object, u64 addr);

/* "name" or "name+0x10", to be freed. */
char *name_with_offset(const char *name, u64 offset);

#endif
