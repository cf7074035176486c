// SPDX-License-Identifier: GPL-2.0
/* Reads the end of a prologue from the line table, and the frame's size from CFI. */
#include "values/prologue.h"

#include <dwarf.h>

#define MAX_PROLOGUE_ROWS 64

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
