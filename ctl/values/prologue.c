// SPDX-License-Identifier: GPL-2.0
/* Reads the end of a prologue from the line table, and the frame's size from CFI. */
#include "values/prologue.h"

#include <dwarf.h>

#include "elf/segments.h"

#define MAX_PROLOGUE_ROWS 64
#define MAX_EPILOGUE_INSTRUCTIONS 16

/* From here to @end, the CFA is @reg plus @offset. */
struct cfa_row {
	u64 reg;
	s64 offset;
	Dwarf_Addr end;
};

static Dwarf_Addr row_address(Dwarf_Lines *rows, size_t index)
{
	Dwarf_Addr addr = 0;

	dwarf_lineaddr(dwarf_onesrcline(rows, index), &addr);
	return addr;
}

static size_t first_row_from(Dwarf_Lines *rows, size_t count, u64 addr)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (row_address(rows, middle) < addr)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

u64 prologue_end(struct code_scopes *scopes)
{
	const struct range *code = &scopes->entry;
	u64 second_row = code->end;
	size_t count, first;
	Dwarf_Lines *rows;

	if (dwarf_getsrclines(&scopes->unit, &rows, &count))
		return code->end;
	first = first_row_from(rows, count, code->start);
	for (size_t i = first; i < MIN(count, first + MAX_PROLOGUE_ROWS); i++) {
		u64 addr = row_address(rows, i);
		bool marked = false;

		if (addr >= code->end)
			break;
		dwarf_lineprologueend(dwarf_onesrcline(rows, i), &marked);
		if (marked)
			return addr;
		if (addr > code->start)
			second_row = MIN(second_row, addr);
	}
	/* gcc marks no row, but gives its prologue the first. */
	return second_row;
}

static bool read_cfa_row(const struct elf_object *object, u64 addr,
			 struct cfa_row *row)
{
	g_autofree Dwarf_Frame *frame = NULL;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_cfi_addrframe(object->eh_frame, addr, &frame) &&
	    dwarf_cfi_addrframe(dwarf_getcfi(object->info->dwarf), addr, &frame))
		return false;
	if (dwarf_frame_info(frame, NULL, &row->end, NULL) < 0 ||
	    dwarf_frame_cfa(frame, &ops, &count) || count != 1 ||
	    ops->atom != DW_OP_bregx)
		return false;
	row->reg = ops->number;
	row->offset = (s64)ops->number2;
	return true;
}

/* The row in force once the frame is built, or false if CFI does not tell. */
static bool read_body_row(const struct elf_object *object, u64 entry, u64 body,
			  struct cfa_row *row)
{
	struct cfa_row first, next;

	if (!read_cfa_row(object, entry, &first) ||
	    !read_cfa_row(object, body, row))
		return false;
	if (row->reg != first.reg || row->offset != first.offset)
		return true;
	/* The frame may be built later, only on the paths that need it. */
	for (int i = 0; i < MAX_PROLOGUE_ROWS; i++) {
		if (!read_cfa_row(object, row->end, &next) ||
		    next.reg != row->reg || next.offset <= row->offset)
			break;
		*row = next;
	}
	return true;
}

bool frame_base_is_set(const struct elf_object *object, u64 reg, u64 entry,
		       u64 body, u64 addr)
{
	struct cfa_row here, settled;

	if (!read_cfa_row(object, addr, &here) || here.reg != reg)
		return false;
	/* SP also moves in the body, while arguments are pushed for a call. */
	return reg != object->arch->sp ||
	       (read_body_row(object, entry, body, &settled) &&
		settled.offset == here.offset);
}

/* B and BL, or BR, BLR and RET. */
static bool arm64_is_jump(u32 insn)
{
	return (insn & 0x7c000000) == 0x14000000 ||
	       (insn & 0xfe000000) == 0xd6000000;
}

/* Knows only the instructions by which prologues and epilogues move SP and FP. */
static bool arm64_writes(u32 insn, u64 reg)
{
	bool is_add_or_sub = (insn & 0xbf800000) == 0x91000000 ||
			     (insn & 0xbfe00000) == 0x8b200000;
	bool loads_pair = (insn & 0xfe400000) == 0xa8400000;
	bool moves_base = (insn & 0x3a800000) == 0x28800000 ||
			  (insn & 0x3b200400) == 0x38000400;
	u32 first = insn & 31, base = insn >> 5 & 31, second = insn >> 10 & 31;

	return (is_add_or_sub && first == reg) || (moves_base && base == reg) ||
	       (loads_pair && (first == reg || second == reg));
}

static bool is_unnoticed(const struct elf_object *object, u32 insn,
			 u64 insn_addr, u64 addr)
{
	struct cfa_row before, here;
	bool moves_sp = arm64_writes(insn, arch_arm64.sp);

	return (moves_sp || arm64_writes(insn, arch_arm64.fp)) &&
	       read_cfa_row(object, addr, &here) &&
	       (moves_sp || here.reg == arch_arm64.fp) &&
	       read_cfa_row(object, insn_addr, &before) &&
	       before.reg == here.reg && before.offset == here.offset;
}

bool cfi_lags_behind(const struct elf_object *object, u64 addr)
{
	u32 code[MAX_EPILOGUE_INSTRUCTIONS];
	u64 start = addr - sizeof(code);

	if (object->arch != &arch_arm64 ||
	    segments_copy(object->segments, object->file, start, code,
			  sizeof(code)) != sizeof(code))
		return false;
	for (u32 i = G_N_ELEMENTS(code); i-- && !arm64_is_jump(code[i]);) {
		if (is_unnoticed(object, code[i], start + i * sizeof(*code), addr))
			return true;
	}
	return false;
}
