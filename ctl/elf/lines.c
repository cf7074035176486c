// SPDX-License-Identifier: GPL-2.0
/* Finds an address's unit and function with libdw, then its inlined calls. */
#include "elf/lines.h"

#include <dwarf.h>

#include "elf/die_links.h"
#include "elf/die_names.h"
#include "elf/die_string.h"
#include "elf/dropped.h"

#define MAX_DEPTH 128
#define MAX_RANGES (4 << 20)

/* Each range holds the offset of its DIE. */
struct loaded_unit {
	Dwarf_Die die; /* Has the lines. */
	struct split_unit *split; /* Has the functions, if @die is a skeleton. */
	GArray *functions;
	bool has_nested; /* @functions has those inside types and functions too. */
};

struct lines {
	Dwarf *dwarf;
	struct lazy_units *lazy;
	Elf_Data *debug_line;
	u64 first_code;
	GArray *aranges;
	GArray *unit_ranges; /* Built only if .debug_aranges lacks an address. */
	GHashTable *units; /* By the address of the DIE. */
	struct die_names *names;
	split_finder find_split;
	void *finder_data;
};

static void unit_free(void *data)
{
	struct loaded_unit *unit = data;

	split_unit_destroy(unit->split);
	g_array_unref(unit->functions);
	g_free(unit);
}

struct lines *lines_create(Dwarf *dwarf, struct lazy_units *lazy)
{
	struct lines *lines = g_new0(struct lines, 1);

	lines->dwarf = dwarf;
	lines->lazy = lazy;
	lines->debug_line = debug_section(dwarf_getelf(dwarf), "line");
	lines->first_code = first_code_address(dwarf_getelf(dwarf));
	lines->units = g_hash_table_new_full(NULL, NULL, NULL, unit_free);
	lines->names = die_names_create();
	return lines;
}

void lines_destroy(struct lines *lines)
{
	die_names_destroy(lines->names);
	g_hash_table_unref(lines->units);
	g_clear_pointer(&lines->unit_ranges, g_array_unref);
	g_clear_pointer(&lines->aranges, g_array_unref);
	g_free(lines);
}

void lines_set_split_finder(struct lines *lines, split_finder find, void *data)
{
	lines->find_split = find;
	lines->finder_data = data;
}

/* Goes through the ranges of a DIE. It starts with only the first two set. */
struct range_walk {
	const struct split_unit *split;
	Dwarf_Die *die;
	ptrdiff_t at;
	Dwarf_Addr base;
	struct range range;
};

static bool next_range(struct range_walk *walk)
{
	struct range *range = &walk->range;

	walk->at = walk->split ? split_unit_ranges(walk->split, walk->die,
						   walk->at, &walk->base,
						   &range->start, &range->end) :
				 dwarf_ranges(walk->die, walk->at, &walk->base,
					      &range->start, &range->end);
	return walk->at > 0;
}

static void add_range(const struct lines *lines, GArray *ranges,
		      const struct range *range)
{
	if (range->start >= lines->first_code && range->start < range->end)
		g_array_append_vals(ranges, range, 1);
}

static void add_ranges(const struct lines *lines, GArray *ranges,
		       const struct split_unit *split, Dwarf_Die *die)
{
	struct range_walk walk = { split, die,
				   .range.offset = dwarf_dieoffset(die) };

	while (ranges->len < MAX_RANGES && next_range(&walk))
		add_range(lines, ranges, &walk.range);
}

static void index_units(struct lines *lines)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	u8 type;

	lines->unit_ranges = ranges_create();
	/* Do not ask for split units: libdw would open a path from the file. */
	while (!dwarf_get_units(lines->dwarf, unit, &unit, NULL, &type, &die,
				NULL)) {
		if (type == DW_UT_compile || type == DW_UT_skeleton)
			add_ranges(lines, lines->unit_ranges, NULL, &die);
	}
	ranges_sort(lines->unit_ranges);
}

/* dwarf_addrdie() would search the ranges of dropped code too. */
static void index_aranges(struct lines *lines)
{
	Dwarf_Aranges *aranges;
	size_t count;

	lines->aranges = ranges_create();
	if (dwarf_getaranges(lines->dwarf, &aranges, &count))
		return;
	/* They come sorted. */
	for (size_t i = 0; i < MIN(count, MAX_RANGES); i++) {
		struct range range = {};

		dwarf_getarangeinfo(dwarf_onearange(aranges, i), &range.start,
				    &range.end, &range.offset);
		range.end += range.start;
		add_range(lines, lines->aranges, &range);
	}
}

void lines_preload(struct lines *lines)
{
	if (lines->lazy || lines->aranges)
		return;
	index_aranges(lines);
	if (!lines->aranges->len)
		index_units(lines);
}

static bool die_at(Dwarf *dwarf, const GArray *ranges, u64 addr, Dwarf_Die *die)
{
	const struct range *range = ranges_find(ranges, addr);

	return range && dwarf_offdie(dwarf, range->offset, die);
}

static bool find_unit_die(struct lines *lines, u64 addr, Dwarf_Die *unit)
{
	if (lines->lazy) {
		if (lazy_units_find(lines->lazy, lines->dwarf, addr, unit))
			return true;
		if (!lazy_units_load_all(lines->lazy))
			return false;
	}
	if (!lines->aranges)
		index_aranges(lines);
	if (die_at(lines->dwarf, lines->aranges, addr, unit))
		return true;
	/* Clang and Go write no .debug_aranges. */
	if (!lines->unit_ranges)
		index_units(lines);
	return die_at(lines->dwarf, lines->unit_ranges, addr, unit);
}

static void index_functions(struct lines *lines, struct loaded_unit *unit,
			    Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth == MAX_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
			add_ranges(lines, unit->functions, unit->split, &die);
			if (unit->has_nested)
				index_functions(lines, unit, &die, depth + 1);
			break;
		case DW_TAG_namespace:
		case DW_TAG_module:
			index_functions(lines, unit, &die, depth + 1);
			break;
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_lexical_block:
			if (unit->has_nested)
				index_functions(lines, unit, &die, depth + 1);
			break;
		}
	} while (!dwarf_siblingof(&die, &die));
}

static Dwarf_Die *top_die(struct loaded_unit *unit)
{
	return unit->split ? split_unit_die(unit->split) : &unit->die;
}

static struct loaded_unit *load_unit(struct lines *lines, const Dwarf_Die *die)
{
	struct loaded_unit *unit = g_new0(struct loaded_unit, 1);
	Dwarf_Word offset;
	u8 type;

	unit->die = *die;
	if (die_number(&unit->die, DW_AT_stmt_list, &offset))
		hide_dropped_lines(lines->debug_line, offset, lines->first_code);
	if (lines->find_split &&
	    !dwarf_cu_info(die->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) &&
	    type == DW_UT_skeleton)
		unit->split = lines->find_split(lines->finder_data, &unit->die);
	unit->functions = ranges_create();
	index_functions(lines, unit, top_die(unit), 0);
	ranges_sort(unit->functions);
	g_hash_table_insert(lines->units, die->addr, unit);
	return unit;
}

/* Types and the bodies of functions are most of a unit, and few have code inside. */
static void index_nested_functions(struct lines *lines, struct loaded_unit *unit)
{
	unit->has_nested = true;
	g_array_set_size(unit->functions, 0);
	index_functions(lines, unit, top_die(unit), 0);
	ranges_sort(unit->functions);
}

static struct loaded_unit *find_unit(struct lines *lines, u64 addr)
{
	struct loaded_unit *unit;
	Dwarf_Die die;

	if (!find_unit_die(lines, addr, &die))
		return NULL;
	unit = g_hash_table_lookup(lines->units, die.addr) ?:
		       load_unit(lines, &die);
	if (!unit->has_nested && !ranges_find(unit->functions, addr))
		index_nested_functions(lines, unit);
	return unit;
}

static bool holds(const struct loaded_unit *unit, Dwarf_Die *die, u64 addr)
{
	struct range_walk walk = { .split = unit->split, .die = die };

	while (next_range(&walk)) {
		if (addr >= walk.range.start && addr < walk.range.end)
			return true;
	}
	return false;
}

/* Moves @scope to its block or inlined call that holds @addr. */
static bool descend(const struct loaded_unit *unit, Dwarf_Die *scope, u64 addr)
{
	Dwarf_Die die;

	if (dwarf_child(scope, &die))
		return false;
	do {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_inlined_subroutine ||
		     tag == DW_TAG_lexical_block) &&
		    holds(unit, &die, addr)) {
			*scope = die;
			return true;
		}
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

static void set_source(struct source_location *location, Dwarf_Die *unit,
		       const char *file, u32 line)
{
	const char *directory = die_string(unit, DW_AT_comp_dir);

	/* Line 0 is code that belongs to no line. */
	if (!file || !line || strnlen(file, PATH_MAX) == PATH_MAX)
		return;
	if (directory && g_path_is_absolute(directory) &&
	    strnlen(directory, PATH_MAX) < PATH_MAX)
		location->file = g_canonicalize_filename(file, directory);
	else
		location->file = g_strdup(file);
	location->line = line;
}

static void set_call_site(struct source_location *location, Dwarf_Die *unit,
			  Dwarf_Die *call)
{
	Dwarf_Word file, line;
	Dwarf_Files *files;

	if (die_number(call, DW_AT_call_file, &file) &&
	    die_number(call, DW_AT_call_line, &line) &&
	    !dwarf_getsrcfiles(unit, &files, NULL))
		set_source(location, unit,
			   dwarf_filesrc(files, file, NULL, NULL), line);
}

static struct source_location *
add_location(struct lines *lines, GArray *locations, Dwarf_Die *function)
{
	struct source_location *location;

	g_array_set_size(locations, locations->len + 1);
	location = location_at(locations, locations->len - 1);
	if (!function)
		return location;
	dwarf_errno(); /* Clears it. */
	die_names_find(lines->names, function, location);
	/* After link-time optimisation, the name can be in a unit that is not loaded. */
	if (lines->lazy && dwarf_errno()) {
		g_free(location->function);
		*location = (struct source_location){};
		if (lazy_units_load_all(lines->lazy))
			die_names_find(lines->names, function, location);
	}
	return location;
}

bool lines_scopes(struct lines *lines, u64 addr, struct code_scopes *scopes)
{
	struct loaded_unit *unit = find_unit(lines, addr);
	Dwarf_Die scope;
	struct range_walk walk = { .die = &scope };

	if (!unit)
		return false;
	*scopes = (struct code_scopes){ .unit = unit->die, .split = unit->split };
	if (!die_at(dwarf_cu_getdwarf(top_die(unit)->cu), unit->functions, addr,
		    &scope))
		return true;
	walk.split = unit->split;
	if (next_range(&walk))
		scopes->entry = walk.range;
	scopes->functions[scopes->count++] = scope;
	for (int i = 0; i < MAX_INLINED_CALLS && descend(unit, &scope, addr);
	     i++) {
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			scopes->functions[scopes->count++] = scope;
	}
	return true;
}

void lines_find(struct lines *lines, u64 addr, GArray *locations)
{
	struct source_location *location;
	struct code_scopes scopes;
	Dwarf_Line *row;
	int line;

	if (!lines_scopes(lines, addr, &scopes))
		return;
	location = add_location(lines, locations,
				scopes.count ? &scopes.functions[0] : NULL);
	for (u32 i = 1; i < scopes.count; i++) {
		set_call_site(location, &scopes.unit, &scopes.functions[i]);
		location = add_location(lines, locations, &scopes.functions[i]);
	}

	row = dwarf_getsrc_die(&scopes.unit, addr);
	if (row && !dwarf_lineno(row, &line))
		set_source(location, &scopes.unit,
			   dwarf_linesrc(row, NULL, NULL), line);
}
