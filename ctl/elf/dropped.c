// SPDX-License-Identifier: GPL-2.0
/* Steps over the opcodes of a line program, and rewrites its addresses. */
#include "elf/dropped.h"

#include <dwarf.h>

#include "elf/cursor.h"

/* Linkers use 1 as well as 0. */
#define LOWEST_CODE 2

u64 first_code_address(Elf *elf)
{
	Elf_Scn *section = NULL;
	u64 first = UINT64_MAX;
	GElf_Shdr shdr;

	while ((section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &shdr) && shdr.sh_flags & SHF_EXECINSTR)
			first = MIN(first, shdr.sh_addr);
	}
	return first == UINT64_MAX ? LOWEST_CODE : MAX(first, LOWEST_CODE);
}

/* Leaves @program around the opcodes. Returns how many operands each one has. */
static const u8 *read_header(struct cursor *program, u8 *opcode_base)
{
	u64 length = cursor_number(program, 4), version;
	size_t offset_size = length == UINT32_MAX ? 8 : 4;
	struct cursor header;

	if (offset_size == 8)
		length = cursor_number(program, 8);
	*program = cursor_take(program, length);
	version = cursor_number(program, 2);
	if (version >= 5)
		cursor_take(program, 2); /* The sizes of addresses and segments. */
	header = cursor_take(program, cursor_number(program, offset_size));
	cursor_take(&header, version >= 4 ? 5 : 4); /* How rows are encoded. */
	*opcode_base = cursor_number(&header, 1);
	return *opcode_base && cursor_left(&header) >= *opcode_base - 1U ?
		       header.at :
		       NULL;
}

enum sequence_state {
	UNPLACED,
	LIVE,
	DROPPED
};

static enum sequence_state run_extended(struct cursor *program,
					enum sequence_state state, u64 first_code)
{
	struct cursor operands = cursor_take(program, cursor_leb128(program));
	u8 opcode = cursor_number(&operands, 1);
	size_t size = cursor_left(&operands);

	if (opcode == DW_LNE_end_sequence)
		return UNPLACED;
	if (opcode != DW_LNE_set_address || (size != 4 && size != 8))
		return state;
	if (state == UNPLACED)
		state = cursor_number_at(operands, 0, size) < first_code ?
				DROPPED :
				LIVE;
	/* No program is linked this high, nor an x86-64 or arm64 kernel this low. */
	if (state == DROPPED)
		((u8 *)operands.at)[size - 1] = 0xe0;
	return state;
}

void hide_dropped_lines(Elf_Data *debug_line, u64 offset, u64 first_code)
{
	struct cursor program = cursor_of(debug_line);
	enum sequence_state state = UNPLACED;
	const u8 *nr_operands;
	u8 opcode_base;

	cursor_take(&program, offset);
	nr_operands = read_header(&program, &opcode_base);
	while (nr_operands && cursor_left(&program)) {
		u8 opcode = *program.at++;

		if (opcode >= opcode_base)
			continue;
		if (!opcode) {
			state = run_extended(&program, state, first_code);
		} else if (opcode == DW_LNS_fixed_advance_pc) {
			cursor_take(&program, 2);
		} else {
			for (u8 left = nr_operands[opcode - 1]; left; left--)
				cursor_leb128(&program);
		}
	}
}
