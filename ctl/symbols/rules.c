// SPDX-License-Identifier: GPL-2.0
/*
 * Tries trampolines, tables, the PLT, the machine code, then the frame pointer.
 */
#include "symbols/rules.h"

#include "elf/gotable.h"
#include "elf/plt.h"
#include "elf/segments.h"
#include "unwind/scan.h"

/* The code at an entry point makes its last call within this many bytes. */
#define X86_ENTRY_SIZE 128
#define ARM64_ENTRY_SIZE 40

static size_t read_code(void *data, u64 addr, void *code, size_t size)
{
	const struct elf_object *object = data;

	return segments_copy(object->segments, object->file, addr, code, size);
}

static struct rule *from_tables(struct elf_object *object, u64 pc, bool is_return)
{
	/* A call may be the last instruction of its function. */
	u64 addr = pc - is_return;
	const struct arch *arch = object->arch;
	struct rule *rule = NULL;

	if (object->go)
		rule = gotable_rule(object->go, arch, pc, is_return);
	return rule						   ?:
		       rule_from_cfi(arch, object->eh_frame, addr) ?:
		       rule_from_cfi(arch, dwarf_getcfi(object->info->dwarf),
				     addr);
}

static struct rule *from_trampoline(struct elf_object *object, u64 addr)
{
	u8 code[16];

	return rule_sigreturn(object->arch, code,
			      read_code(object, addr, code, sizeof(code)));
}

static struct rule *from_plt(struct elf_object *object, u64 addr)
{
	struct rule *rule;

	if (!plt_contains(object->plt, addr))
		return NULL;
	/* Wrong for the few instructions that bind a stub on its first call. */
	rule = rule_at_entry(object->arch);
	rule->flags |= RULE_INFERRED;
	return rule;
}

/* i386 code learns its address from "mov (%esp), REGISTER; ret". */
static bool is_pc_thunk(struct elf_object *object, u64 addr)
{
	u8 code[4] = {};

	read_code(object, addr, code, sizeof(code));
	return code[0] == 0xc3 || (code[0] == 0x8b && (code[1] & 0xc7) == 0x04 &&
				   code[2] == 0x24 && code[3] == 0xc3);
}

/* The dynamic linker's entry code has no symbol, yet calls constructors. */
static bool is_entry_code(struct elf_object *object, u64 addr, bool is_return)
{
	const struct code code = { read_code, object };
	u64 entry = object->file->header.e_entry;

	if (object->arch == &arch_arm64)
		return addr - entry <= (is_return ? ARM64_ENTRY_SIZE : 0);
	return addr - entry <= X86_ENTRY_SIZE &&
	       scan_runs_on(object->arch, &code, entry, addr);
}

static struct rule *from_code(struct elf_object *object, u64 addr, bool is_return)
{
	const struct range *function =
		debuginfo_function(object->info, addr - is_return);
	const struct code code = { read_code, object };
	u64 entry = object->file->header.e_entry;
	u64 start = function ? function->start : 0;

	if (entry &&
	    (start ? start == entry : is_entry_code(object, addr, is_return)))
		return rule_final(RULE_OUTERMOST);
	if (object->arch == &arch_i386 && !is_return && is_pc_thunk(object, addr))
		return rule_at_entry(object->arch);
	if (object->arch != &arch_x86_64)
		return NULL;
	/* The cold part of a function is entered with its frame set up. */
	if (function && strstr(function->name, ".cold"))
		start = 0;
	return scan_rule(&code, start, addr, is_return);
}

struct rule *rules_find(struct elf_object *object, u64 addr, bool is_return)
{
	struct rule *rule;

	if (!object->arch)
		return rule_final(RULE_DEAD_END);
	rule = from_trampoline(object, addr);
	if (!rule)
		rule = from_tables(object, addr, is_return);
	if (!rule)
		rule = from_plt(object, addr - is_return);
	if (!rule)
		rule = from_code(object, addr, is_return);
	return rule ?: rule_frame_pointer(object->arch);
}

bool rules_can_return_to(struct elf_object *object, u64 addr)
{
	const struct code code = { read_code, object };
	g_autofree struct rule *rule = NULL;

	if (object->arch != &arch_x86_64 || scan_follows_call(&code, addr))
		return true;
	/* Trampolines and Go's goexit are returned to without a call. */
	rule = from_trampoline(object, addr) ?: from_tables(object, addr, true);
	return rule && rule->flags & (RULE_SIGNAL | RULE_OUTERMOST);
}
