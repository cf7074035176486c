// SPDX-License-Identifier: GPL-2.0
/*
 * libdw would open a .dwo by whatever path the skeleton names, with root's rights,
 * and before 0.191 knows no .dwp. So each unit is shown to it as a file of its own,
 * whose sections are the unit's parts of the split file and of the program.
 */
#include "elf/split_unit.h"

#include <dwarf.h>

#include "elf/compressed.h"
#include "elf/cursor.h"

enum part {
	/* From the split file. */
	PART_INFO,
	PART_ABBREV,
	PART_STR,
	PART_STR_OFFSETS,
	PART_RNGLISTS,
	/* From the program. */
	PART_ADDR,
	PART_RANGES,
	NR_PARTS,
	NR_SPLIT_PARTS = PART_ADDR,
};

#define MAX_PART_NAME 24

static const char part_names[NR_PARTS + 1][MAX_PART_NAME] = {
	".debug_info.dwo",	  ".debug_abbrev.dwo",	 ".debug_str.dwo",
	".debug_str_offsets.dwo", ".debug_rnglists.dwo", ".debug_addr.dwo",
	".debug_ranges.dwo",	  ".shstrtab",
};

/* The numbers of a package's columns. Only DWARF 5 has that of the range lists. */
static const u32 part_columns[NR_SPLIT_PARTS] = {
	[PART_INFO] = DW_SECT_INFO,
	[PART_ABBREV] = DW_SECT_ABBREV,
	[PART_STR_OFFSETS] = DW_SECT_STR_OFFSETS,
	[PART_RNGLISTS] = DW_SECT_RNGLISTS,
};

#define MAX_COLUMNS 8
/* A table of range lists has a header of 8 bytes after its length. */
#define RNGLISTS_HEADER 8

struct split_file {
	GByteArray *parts[NR_SPLIT_PARTS];
	GByteArray *index; /* Empty unless it is a package. */
};

/* An ELF file that has the sections, as yet with any contents. */
struct frame_file {
	Elf64_Ehdr header;
	Elf64_Shdr sections[NR_PARTS + 2];
	char names[sizeof(part_names)];
};

struct split_unit {
	struct split_file *file;
	struct cursor parts[NR_PARTS];
	Dwarf_Addr base; /* What range lists are relative to. */
	Dwarf_Word ranges_base;
	struct frame_file image;
	Elf *elf;
	Dwarf *dwarf;
	Dwarf_Die die;
	Dwarf_Half version;
	u8 offset_size;
};

/* A .dwo has a section of info for each type unit too, so all of a name are joined. */
static bool read_sections(struct elf_file *file, const char *name,
			  GByteArray *bytes, u64 *budget)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;

	while ((section = elf_nextscn(file->elf, section))) {
		const Elf_Data *data;
		u64 cost;

		if (!gelf_getshdr(section, &shdr) ||
		    strcmp(elf_file_section_name(file, &shdr), name) != 0)
			continue;
		cost = MAX(shdr.sh_size, elf_file_section_cost(file, section));
		if (cost > *budget || !decompress_section(file, section))
			return false;
		*budget -= cost;
		data = elf_file_data(file, section);
		if (data)
			g_byte_array_append(bytes, data->d_buf, data->d_size);
	}
	return true;
}

struct split_file *split_file_create(struct elf_file *elf, u64 *budget)
{
	struct split_file *file = g_rc_box_new0(struct split_file);
	bool read;

	file->index = g_byte_array_new();
	read = read_sections(elf, ".debug_cu_index", file->index, budget);
	for (int part = 0; part < NR_SPLIT_PARTS; part++) {
		file->parts[part] = g_byte_array_new();
		read = read && read_sections(elf, part_names[part],
					     file->parts[part], budget);
	}
	/* libdw would read past a last string that has no end. */
	g_byte_array_append(file->parts[PART_STR], (const u8 *)"", 1);
	if (!read)
		g_clear_pointer(&file, split_file_put);
	return file;
}

static void split_file_clear(void *data)
{
	struct split_file *file = data;

	for (int part = 0; part < NR_SPLIT_PARTS; part++)
		g_byte_array_unref(file->parts[part]);
	g_byte_array_unref(file->index);
}

void split_file_put(struct split_file *file)
{
	g_rc_box_release_full(file, split_file_clear);
}

/* Narrows the parts to the unit's own, by the index of DWARF 5, section 7.3.5. */
static bool find_in_package(struct split_unit *unit, u64 id)
{
	struct cursor index =
		cursor_over(unit->file->index->data, unit->file->index->len);
	u64 version = cursor_number(&index, 4),
	    nr_columns = cursor_number(&index, 4);
	u64 nr_units = cursor_number(&index, 4),
	    nr_slots = cursor_number(&index, 4);
	struct cursor ids = cursor_take(&index, nr_slots * 8);
	struct cursor rows = cursor_take(&index, nr_slots * 4);
	u64 row = 0;

	while (cursor_left(&rows) && !row) {
		row = cursor_number(&rows, 4);
		if (cursor_number(&ids, 8) != id)
			row = 0;
	}
	if (!row || nr_columns > MAX_COLUMNS)
		return false;
	for (int part = 0; part < NR_SPLIT_PARTS; part++) {
		struct cursor whole = unit->parts[part];

		if (!part_columns[part] || (part == PART_RNGLISTS && version < 5))
			continue;
		unit->parts[part] = cursor_over(NULL, 0);
		/* A row of column numbers comes first, then offsets, then sizes. */
		for (u64 column = 0; column < nr_columns; column++) {
			u64 cell = row * nr_columns + column;

			if (cursor_number_at(index, column * 4, 4) ==
			    part_columns[part])
				unit->parts[part] = cursor_slice(
					whole,
					cursor_number_at(index, cell * 4, 4),
					cursor_number_at(index,
							 (cell +
							  nr_units * nr_columns) *
								 4,
							 4));
		}
	}
	return true;
}

/* Not with dwarf_formudata(), which wants the sections that such offsets are into. */
static Dwarf_Word offset_of(Dwarf_Die *die, unsigned int name, struct cursor info)
{
	Dwarf_Attribute attr;
	Dwarf_Die unit;
	u8 size;

	if (!dwarf_attr(die, name, &attr) || attr.form != DW_FORM_sec_offset ||
	    !dwarf_diecu(die, &unit, NULL, &size))
		return 0;
	return cursor_number_at(info, attr.valp - info.at, size);
}

static void take_from_program(struct split_unit *unit, Dwarf_Die *skeleton)
{
	Elf *program = dwarf_getelf(dwarf_cu_getdwarf(skeleton->cu));
	struct cursor info = cursor_of(debug_section(program, "info"));
	Dwarf_Attribute attr;

	unit->parts[PART_ADDR] =
		cursor_slice(cursor_of(debug_section(program, "addr")),
			     offset_of(skeleton, DW_AT_addr_base, info) ?:
				     offset_of(skeleton, DW_AT_GNU_addr_base,
					       info),
			     UINT64_MAX);
	unit->parts[PART_RANGES] = cursor_of(debug_section(program, "ranges"));
	unit->ranges_base = offset_of(skeleton, DW_AT_GNU_ranges_base, info);
	dwarf_formaddr(dwarf_attr(skeleton, DW_AT_low_pc, &attr), &unit->base);
}

static void build_image(struct split_unit *unit)
{
	struct frame_file *image = &unit->image;

	image->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
			     ELFDATA2LSB, EV_CURRENT },
		.e_type = ET_REL,
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(struct frame_file, sections),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = NR_PARTS + 2,
		.e_shstrndx = NR_PARTS + 1,
	};
	memcpy(image->names, part_names, sizeof(part_names));
	for (int part = 0; part <= NR_PARTS; part++)
		image->sections[part + 1] = (Elf64_Shdr){
			.sh_name = part * MAX_PART_NAME,
			.sh_type = part == NR_PARTS ? SHT_STRTAB : SHT_PROGBITS,
			.sh_offset = offsetof(struct frame_file, names),
			.sh_size = sizeof(part_names),
		};
}

static bool begin_dwarf(struct split_unit *unit)
{
	build_image(unit);
	unit->elf = elf_memory((char *)&unit->image, sizeof(unit->image));
	for (int part = 0; unit->elf && part < NR_PARTS; part++) {
		Elf_Scn *section = elf_getscn(unit->elf, part + 1);
		/* Which of the two libdw reads depends on its version. */
		Elf_Data *data = elf_getdata(section, NULL);
		Elf_Data *raw = elf_rawdata(section, NULL);

		if (!data || !raw)
			return false;
		data->d_buf = raw->d_buf = (void *)unit->parts[part].at;
		data->d_size = raw->d_size = cursor_left(&unit->parts[part]);
	}
	unit->dwarf = unit->elf ? dwarf_begin_elf(unit->elf, DWARF_C_READ, NULL) :
				  NULL;
	return unit->dwarf;
}

/* Before DWARF 5 the ID is an attribute, which libdw reads for us. */
static u64 id_of(Dwarf_CU *cu, Dwarf_Half *version, u8 *offset_size)
{
	u64 id = 0;

	dwarf_cu_info(cu, version, NULL, NULL, NULL, &id, NULL, offset_size);
	return id;
}

static bool find_die(struct split_unit *unit, u64 id)
{
	Dwarf_CU *cu = NULL;
	u8 type;

	while (!dwarf_get_units(unit->dwarf, cu, &cu, NULL, &type, &unit->die,
				NULL)) {
		if (type == DW_UT_split_compile &&
		    id_of(cu, &unit->version, &unit->offset_size) == id)
			return true;
	}
	return false;
}

struct split_unit *split_unit_create(struct split_file *file, Dwarf_Die *skeleton)
{
	struct split_unit *unit = g_new0(struct split_unit, 1);
	u64 id = id_of(skeleton->cu, NULL, NULL);

	unit->file = g_rc_box_acquire(file);
	for (int part = 0; part < NR_SPLIT_PARTS; part++)
		unit->parts[part] = cursor_over(file->parts[part]->data,
						file->parts[part]->len);
	take_from_program(unit, skeleton);
	if ((!file->index->len || find_in_package(unit, id)) &&
	    begin_dwarf(unit) && find_die(unit, id))
		return unit;
	split_unit_destroy(unit);
	return NULL;
}

void split_unit_destroy(struct split_unit *unit)
{
	if (!unit)
		return;
	dwarf_end(unit->dwarf);
	elf_end(unit->elf);
	split_file_put(unit->file);
	g_free(unit);
}

Dwarf_Die *split_unit_die(struct split_unit *unit)
{
	return &unit->die;
}

/* Where the list of @attr begins in its section. */
static u64 list_offset(const struct split_unit *unit, Dwarf_Die *die,
		       Dwarf_Attribute *attr)
{
	size_t size = unit->offset_size;
	u64 table = (size == 8 ? 12 : 4) + RNGLISTS_HEADER;
	struct cursor index = unit->parts[PART_INFO];

	if (attr->form != DW_FORM_rnglistx)
		return offset_of(die, DW_AT_ranges, unit->parts[PART_INFO]) +
		       unit->ranges_base;
	cursor_take(&index, attr->valp - index.at);
	return table + cursor_number_at(unit->parts[PART_RNGLISTS],
					table + cursor_leb128(&index) * size,
					size);
}

/*
 * When it begins a list, libdw takes the base address and the list's offset from the
 * skeleton, which it cannot see here. So it is made to go on with a list instead.
 */
ptrdiff_t split_unit_ranges(const struct split_unit *unit, Dwarf_Die *die,
			    ptrdiff_t at, Dwarf_Addr *base, Dwarf_Addr *start,
			    Dwarf_Addr *end)
{
	Dwarf_Attribute attr;

	if (at || !dwarf_attr(die, DW_AT_ranges, &attr))
		return dwarf_ranges(die, at, base, start, end);
	*base = unit->base;
	at = list_offset(unit, die, &attr);
	if (at)
		return at > 0 && (u64)at < cursor_left(
						   &unit->parts[unit->version < 5 ?
									PART_RANGES :
									PART_RNGLISTS]) ?
			       dwarf_ranges(die, at, base, start, end) :
			       -1;
	/* Only DWARF 4 has a list at offset 0. Its entries are all relative. */
	at = dwarf_ranges(die, 0, base, start, end);
	if (at > 0 && !*base) {
		*base = unit->base;
		*start += *base;
		*end += *base;
	}
	return at;
}
