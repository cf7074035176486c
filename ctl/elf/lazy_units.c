// SPDX-License-Identifier: GPL-2.0
/*
 * Reads .debug_aranges and the lengths of units itself, because libdw visits
 * every unit in order to find one.
 */
#include "elf/lazy_units.h"

#include <dwarf.h>

#include "elf/compressed.h"
#include "elf/dropped.h"
#include "util/ranges.h"

/* It bounds the index. A file with more ranges than this is loaded whole. */
#define MAX_ARANGES_SIZE (16 << 20)

struct lazy_units {
	struct elf_file *file;
	struct compressed_section *info;
	struct compressed_section *line;
	GArray *ranges; /* Each holds the offset of its unit. */
	bool damaged;
};

/* The start of a unit's ranges, in 32-bit DWARF with 64-bit addresses. */
struct aranges_header {
	u32 length; /* Of what follows this field. */
	u16 version;
	u32 unit_offset;
	u8 address_size;
	u8 segment_size;
	u32 padding;
} __attribute__((packed));

static void add_ranges(GArray *ranges, const u8 *pairs, const u8 *end, u64 unit,
		       u64 first_code)
{
	u64 pair[2];

	for (; end - pairs >= (ptrdiff_t)sizeof(pair); pairs += sizeof(pair)) {
		struct range range = { .offset = unit };

		memcpy(pair, pairs, sizeof(pair));
		range.start = pair[0];
		range.end = pair[0] + pair[1];
		if (range.start >= first_code && range.start < range.end)
			g_array_append_val(ranges, range);
	}
}

/* Stops at any other layout, which is then left to libdw. */
static GArray *read_aranges(const struct elf_file *file)
{
	const Elf_Data *data =
		elf_file_data(file,
			      elf_file_section(file, ".debug_aranges", NULL));
	size_t size = data && data->d_size <= MAX_ARANGES_SIZE ? data->d_size : 0;
	u64 first_code = first_code_address(file->elf);
	GArray *ranges = ranges_create();
	struct aranges_header header;

	for (u64 at = 0, end; at + sizeof(header) <= size; at = end) {
		const u8 *bytes = data->d_buf;

		memcpy(&header, bytes + at, sizeof(header));
		end = at + sizeof(header.length) + header.length;
		if (end > size || header.version != 2 ||
		    header.address_size != sizeof(u64) || header.segment_size)
			break;
		add_ranges(ranges, bytes + at + sizeof(header), bytes + end,
			   header.unit_offset, first_code);
	}
	ranges_sort(ranges);
	return ranges;
}

static void extend(struct lazy_units *units, struct compressed_section *section,
		   u64 size)
{
	if (!units->damaged)
		units->damaged = !compressed_section_extend(section, size);
}

static bool read_u32(const struct compressed_section *section, u64 offset,
		     u32 *value)
{
	const Elf_Data *data = compressed_section_data(section);

	if (offset > data->d_size || data->d_size - offset < sizeof(*value))
		return false;
	memcpy(value, (u8 *)data->d_buf + offset, sizeof(*value));
	return true;
}

/* In both sections a unit starts with its length; in 64-bit DWARF, with all ones. */
static bool load_unit(struct lazy_units *units,
		      struct compressed_section *section, u64 offset)
{
	u32 length;

	extend(units, section, offset + sizeof(length));
	if (!read_u32(section, offset, &length))
		return false;
	extend(units, section, offset + sizeof(length) + length);
	return !units->damaged;
}

static Elf_Scn *find_compressed(const struct elf_file *file, const char *name)
{
	GElf_Shdr shdr;
	Elf_Scn *section = elf_file_section(file, name, &shdr);

	return section && shdr.sh_flags & SHF_COMPRESSED ? section : NULL;
}

struct lazy_units *lazy_units_create(struct elf_file *file)
{
	Elf_Scn *info = find_compressed(file, ".debug_info");
	Elf_Scn *line = find_compressed(file, ".debug_line");
	struct lazy_units *units;

	if (!info || !line)
		return NULL;
	units = g_new0(struct lazy_units, 1);
	units->file = file;
	units->info = compressed_section_create(file, info);
	units->line = compressed_section_create(file, line);
	/* libdw ignores a section that is empty when it begins. */
	if (!units->info || !units->line || !load_unit(units, units->info, 0) ||
	    !load_unit(units, units->line, 0))
		units->damaged = true;
	return units;
}

void lazy_units_destroy(struct lazy_units *units)
{
	g_clear_pointer(&units->ranges, g_array_unref);
	g_clear_pointer(&units->line, compressed_section_destroy);
	g_clear_pointer(&units->info, compressed_section_destroy);
	g_free(units);
}

/* dwarf_formudata() would refuse the offset, as it is past the end so far. */
static bool load_lines(struct lazy_units *units, Dwarf_Die *unit)
{
	const u8 *info = compressed_section_data(units->info)->d_buf;
	Dwarf_Attribute attr;
	u32 offset;

	return dwarf_attr(unit, DW_AT_stmt_list, &attr) &&
	       (attr.form == DW_FORM_sec_offset || attr.form == DW_FORM_data4) &&
	       read_u32(units->info, attr.valp - info, &offset) &&
	       load_unit(units, units->line, offset);
}

bool lazy_units_find(struct lazy_units *units, Dwarf *dwarf, u64 addr,
		     Dwarf_Die *unit)
{
	const struct range *range;
	size_t header_size;
	Dwarf_Off next;

	if (!units->ranges)
		units->ranges = read_aranges(units->file);
	range = ranges_find(units->ranges, addr);
	return range && load_unit(units, units->info, range->offset) &&
	       !dwarf_nextcu(dwarf, range->offset, &next, &header_size, NULL,
			     NULL, NULL) &&
	       dwarf_offdie(dwarf, range->offset + header_size, unit) &&
	       load_lines(units, unit);
}

bool lazy_units_load_all(struct lazy_units *units)
{
	extend(units, units->info, UINT64_MAX);
	extend(units, units->line, UINT64_MAX);
	return !units->damaged;
}

bool lazy_units_damaged(const struct lazy_units *units)
{
	return units->damaged;
}
