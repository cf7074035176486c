// SPDX-License-Identifier: GPL-2.0
#include "symbols/rules.h"

#include "symbols/gotable.h"
#include "symbols/plt.h"
#include "symbols/segments.h"

/* The code at an entry point calls on within this many bytes. */
#define ENTRY_SIZE 64

static bool is_affordable(const struct elf_file *file, const char *name)
{
	Elf_Scn *section = elf_file_section(file, name, NULL);

	return !section || elf_file_section_cost(file, section) <= MAX_ELF_LOAD;
}

Dwarf_CFI *rules_open_eh_frame(const struct elf_file *file)
{
	bool whole_file = !elf_file_section(file, ".eh_frame", NULL);

	/* Without the section, libdw reads all that follows the segment. */
	if (whole_file &&
	    (file->header.e_shnum || (u64)file->st.st_size > MAX_ELF_LOAD))
		return NULL;
	if (!is_affordable(file, ".eh_frame") ||
	    !is_affordable(file, ".eh_frame_hdr") || elf_file_changed(file))
		return NULL;
	return dwarf_getcfi_elf(file->elf);
}

static size_t read_code(struct object *object, u64 addr, void *code, size_t size)
{
	return segments_copy(object->segments, object->file, addr, code, size);
}

static struct rule *from_tables(struct object *object, u64 addr)
{
	const struct arch *arch = object->arch;
	struct rule *rule = NULL;

	if (object->go)
		rule = gotable_rule(object->go, arch, addr);
	return rule						   ?:
		       rule_from_cfi(arch, object->eh_frame, addr) ?:
		       rule_from_cfi(arch, dwarf_getcfi(object->info->dwarf),
				     addr);
}

static struct rule *from_trampoline(struct object *object, u64 addr)
{
	u8 code[16];

	return rule_sigreturn(object->arch, code,
			      read_code(object, addr, code, sizeof(code)));
}

static struct rule *from_layout(struct object *object, u64 addr)
{
	u64 entry = object->file->header.e_entry;
	struct rule *rule;

	if (entry && addr - entry < ENTRY_SIZE)
		return rule_final(RULE_OUTERMOST);
	if (!plt_contains(object->plt, addr))
		return NULL;
	/* Wrong for the few instructions that bind a stub on its first call. */
	rule = rule_at_entry(object->arch);
	rule->flags |= RULE_INFERRED;
	return rule;
}

struct rule *rules_find(struct object *object, u64 addr, bool is_return)
{
	/* A call may be the last instruction of its function. */
	u64 inside = addr - is_return;

	if (!object->arch)
		return rule_final(RULE_DEAD_END);
	return from_trampoline(object, addr)	   ?:
		       from_tables(object, inside) ?:
		       from_layout(object, inside) ?:
		       rule_frame_pointer(object->arch);
}

bool rules_follows_call(struct object *object, u64 addr)
{
	return object || addr;
}
