// SPDX-License-Identifier: GPL-2.0
/* Finds an address's unit and function with libdw, then its inlined calls. */
#include "elf/lines.h"

#include <dwarf.h>

#include "elf/demangle.h"
#include "util/ranges.h"

#define MAX_DEPTH 128
#define MAX_RANGES (4 << 20)

/* Each range holds the offset of its DIE. */
struct lines {
	Dwarf *dwarf;
	struct lazy_units *lazy;
	GArray *units; /* Built only if .debug_aranges lacks an address. */
	GHashTable *functions; /* The ranges of each unit, by its DIE's address. */
};

static void location_clear(void *data)
{
	struct source_location *location = data;

	g_free(location->function);
	g_free(location->file);
}

GArray *locations_create(void)
{
	GArray *locations =
		g_array_new(FALSE, TRUE, sizeof(struct source_location));

	g_array_set_clear_func(locations, location_clear);
	return locations;
}

void locations_set_function(GArray *locations, char *function)
{
	struct source_location *outermost;

	if (!function)
		return;
	if (!locations->len)
		g_array_set_size(locations, 1);
	outermost = &g_array_index(locations, struct source_location, 0);
	g_free(outermost->function);
	outermost->function = function;
}

struct lines *lines_create(Dwarf *dwarf, struct lazy_units *lazy)
{
	struct lines *lines = g_new0(struct lines, 1);

	lines->dwarf = dwarf;
	lines->lazy = lazy;
	lines->functions = g_hash_table_new_full(NULL, NULL, NULL,
						 (GDestroyNotify)g_array_unref);
	return lines;
}

void lines_destroy(struct lines *lines)
{
	g_clear_pointer(&lines->units, g_array_unref);
	g_hash_table_unref(lines->functions);
	g_free(lines);
}

static void add_ranges(GArray *ranges, Dwarf_Die *die)
{
	struct range range = { .offset = dwarf_dieoffset(die) };
	Dwarf_Addr base;
	ptrdiff_t at = 0;

	while (ranges->len < MAX_RANGES &&
	       (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0) {
		/* Code that the linker dropped is said to be at 0 or 1. */
		if (range.start > 1 && range.start < range.end)
			g_array_append_val(ranges, range);
	}
}

static GArray *index_units(Dwarf *dwarf)
{
	GArray *units = ranges_create();
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	u8 type;

	/* Do not ask for split units: libdw would open a path from the file. */
	while (!dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) {
		if (type == DW_UT_compile || type == DW_UT_skeleton)
			add_ranges(units, &die);
	}
	ranges_sort(units);
	return units;
}

void lines_preload(struct lines *lines)
{
	Dwarf_Aranges *aranges;
	size_t count;

	if (lines->lazy || lines->units)
		return;
	if (dwarf_getaranges(lines->dwarf, &aranges, &count) || !count)
		lines->units = index_units(lines->dwarf);
}

static bool die_at(struct lines *lines, const GArray *ranges, u64 addr,
		   Dwarf_Die *die)
{
	const struct range *range = ranges_find(ranges, addr);

	return range && dwarf_offdie(lines->dwarf, range->offset, die);
}

static bool find_unit(struct lines *lines, u64 addr, Dwarf_Die *unit)
{
	if (lines->lazy) {
		if (lazy_units_find(lines->lazy, lines->dwarf, addr, unit))
			return true;
		if (!lazy_units_load_all(lines->lazy))
			return false;
	}
	/* Clang and Go write no .debug_aranges. */
	if (!lines->units) {
		if (dwarf_addrdie(lines->dwarf, addr, unit))
			return true;
		lines->units = index_units(lines->dwarf);
	}
	return die_at(lines, lines->units, addr, unit);
}

static void index_functions(GArray *functions, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth == MAX_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		switch (dwarf_tag(&die)) {
		case DW_TAG_subprogram:
			add_ranges(functions, &die);
			index_functions(functions, &die, depth + 1);
			break;
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
		case DW_TAG_lexical_block:
			index_functions(functions, &die, depth + 1);
			break;
		}
	} while (!dwarf_siblingof(&die, &die));
}

static bool find_function(struct lines *lines, Dwarf_Die *unit, u64 addr,
			  Dwarf_Die *function)
{
	GArray *functions = g_hash_table_lookup(lines->functions, unit->addr);

	if (!functions) {
		functions = ranges_create();
		index_functions(functions, unit, 0);
		ranges_sort(functions);
		g_hash_table_insert(lines->functions, unit->addr, functions);
	}
	return die_at(lines, functions, addr, function);
}

/* Moves @scope to its block or inlined call that holds @addr. */
static bool descend(Dwarf_Die *scope, u64 addr)
{
	Dwarf_Die die;

	if (dwarf_child(scope, &die))
		return false;
	do {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_inlined_subroutine ||
		     tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(&die, addr) > 0) {
			*scope = die;
			return true;
		}
	} while (!dwarf_siblingof(&die, &die));
	return false;
}

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attr));
}

static bool number_of(Dwarf_Die *die, unsigned int name, Dwarf_Word *value)
{
	Dwarf_Attribute attr;

	return !dwarf_formudata(dwarf_attr(die, name, &attr), value);
}

static char *function_name(Dwarf_Die *die)
{
	const char *linkage = string_of(die, DW_AT_linkage_name) ?:
				      string_of(die, DW_AT_MIPS_linkage_name);
	const char *name = string_of(die, DW_AT_name);

	/* In C, a linkage name is an internal alias such as __GI_read. */
	if (linkage && (!name || g_str_has_prefix(linkage, "_Z") ||
			g_str_has_prefix(linkage, "_R")))
		name = linkage;
	return name ? demangle(name) : NULL;
}

static void set_source(struct source_location *location, Dwarf_Die *unit,
		       const char *file, u32 line)
{
	const char *directory = string_of(unit, DW_AT_comp_dir);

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

	if (number_of(call, DW_AT_call_file, &file) &&
	    number_of(call, DW_AT_call_line, &line) &&
	    !dwarf_getsrcfiles(unit, &files, NULL))
		set_source(location, unit,
			   dwarf_filesrc(files, file, NULL, NULL), line);
}

/* After link-time optimisation, the name can be in a unit that is not loaded. */
static char *find_name(struct lines *lines, Dwarf_Die *function)
{
	char *name;

	dwarf_errno(); /* Clears it. */
	name = function_name(function);
	if (!lines->lazy || !dwarf_errno())
		return name;
	g_free(name);
	return lazy_units_load_all(lines->lazy) ? function_name(function) : NULL;
}

static struct source_location *
add_location(struct lines *lines, GArray *locations, Dwarf_Die *function)
{
	struct source_location location = {
		.function = function ? find_name(lines, function) : NULL,
	};

	g_array_append_val(locations, location);
	return &g_array_index(locations, struct source_location,
			      locations->len - 1);
}

void lines_find(struct lines *lines, u64 addr, GArray *locations)
{
	Dwarf_Die unit, scope;
	struct source_location *location;
	Dwarf_Line *row;
	bool found;
	int line;

	if (!find_unit(lines, addr, &unit))
		return;
	found = find_function(lines, &unit, addr, &scope);
	location = add_location(lines, locations, found ? &scope : NULL);
	for (int i = 0; found && i < MAX_DEPTH && descend(&scope, addr); i++) {
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
			set_call_site(location, &unit, &scope);
			location = add_location(lines, locations, &scope);
		}
	}

	row = dwarf_getsrc_die(&unit, addr);
	if (row && !dwarf_lineno(row, &line))
		set_source(location, &unit, dwarf_linesrc(row, NULL, NULL), line);
}
