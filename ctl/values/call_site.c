// SPDX-License-Identifier: GPL-2.0
/* Searches the call sites of DWARF 5, and those of GNU that came before. */
#include "values/call_site.h"

#include <dwarf.h>

#include "elf/die_links.h"
#include "elf/segments.h"
#include "values/fetch.h"

#define MAX_NESTING 256
#define MAX_PASSED 32

#define X86_CALL 0xe8
#define ARM64_BL 0x25

typedef bool (*call_test)(Dwarf_Die *call, u64 addr);

enum search_result {
	CALL_ABSENT,
	CALL_FOUND,
	CALL_TOO_DEEP,
};

static enum search_result find_call(Dwarf_Die *scope, call_test test, u64 addr,
				    Dwarf_Die *call, int nesting)
{
	if (nesting == MAX_NESTING)
		return CALL_TOO_DEEP;
	for_each_child(scope, die) {
		enum search_result result = CALL_ABSENT;
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_lexical_block ||
		    tag == DW_TAG_inlined_subroutine) {
			result = find_call(&die, test, addr, call, nesting + 1);
		} else if ((tag == DW_TAG_call_site ||
			    tag == DW_TAG_GNU_call_site) &&
			   test(&die, addr)) {
			*call = die;
			result = CALL_FOUND;
		}
		if (result != CALL_ABSENT)
			return result;
	}
	return CALL_ABSENT;
}

static Dwarf_Attribute *either_attr(Dwarf_Die *die, unsigned int name,
				    unsigned int gnu_name, Dwarf_Attribute *attr)
{
	return dwarf_attr(die, name, attr) ?: dwarf_attr(die, gnu_name, attr);
}

static bool is_tail_call(Dwarf_Die *call, u64 addr G_GNUC_UNUSED)
{
	return die_flag(call, DW_AT_call_tail_call) ||
	       die_flag(call, DW_AT_GNU_tail_call);
}

static bool returns_to(Dwarf_Die *call, u64 addr)
{
	Dwarf_Attribute attr;
	Dwarf_Addr found;

	return !dwarf_formaddr(either_attr(call, DW_AT_call_return_pc,
					   DW_AT_low_pc, &attr),
			       &found) &&
	       found == addr;
}

static void passed_register_clear(void *data)
{
	g_free(((struct passed_register *)data)->value);
}

GArray *call_site_registers(Dwarf_Die *function, u64 addr)
{
	GArray *registers;
	Dwarf_Die call;

	if (find_call(function, returns_to, addr, &call, 0) != CALL_FOUND)
		return NULL;
	registers = g_array_new(FALSE, FALSE, sizeof(struct passed_register));
	g_array_set_clear_func(registers, passed_register_clear);
	for_each_child(&call, parameter) {
		Dwarf_Attribute attr;
		g_autofree struct value_place *place =
			place_read(dwarf_attr(&parameter, DW_AT_location, &attr),
				   addr);
		struct passed_register passed;

		if (registers->len == MAX_PASSED ||
		    !place_is_register(place, &passed.reg) ||
		    !either_attr(&parameter, DW_AT_call_value,
				 DW_AT_GNU_call_site_value, &attr))
			continue;
		passed.value = place_read(&attr, addr);
		g_array_append_val(registers, passed);
	}
	return registers;
}

/*
 * DWARF names the callee too, but gives one name to a function and to the parts that
 * gcc splits off it, which take other arguments.
 */
u64 call_site_target(const struct elf_object *object, u64 addr)
{
	struct {
		u8 opcode;
		s32 word;
	} __attribute__((packed)) code;

	if (segments_copy(object->segments, object->file, addr - sizeof(code),
			  &code, sizeof(code)) != sizeof(code))
		return 0;
	if (object->arch != &arch_arm64)
		return code.opcode == X86_CALL ? addr + code.word : 0;
	/* The low 26 bits count instructions, from the call itself. */
	if ((u32)code.word >> 26 != ARM64_BL)
		return 0;
	return addr - sizeof(code.word) + ((s32)((u32)code.word << 6) >> 4);
}

bool makes_no_tail_call(Dwarf_Die *function)
{
	Dwarf_Die call;

	return (die_flag(function, DW_AT_call_all_calls) ||
		die_flag(function, DW_AT_call_all_tail_calls) ||
		die_flag(function, DW_AT_GNU_all_call_sites) ||
		die_flag(function, DW_AT_GNU_all_tail_call_sites)) &&
	       find_call(function, is_tail_call, 0, &call, 0) == CALL_ABSENT;
}
