// SPDX-License-Identifier: GPL-2.0
/*
 * Demangles the linkage name if there is one. gcc gives none to a C++ function that
 * is local to its file, so that is named by the scopes around it. Those also show
 * overloads that are only ever inlined, and so have no symbol.
 */
#include "elf/die_names.h"

#include <dwarf.h>

#include "elf/demangle.h"
#include "elf/die_links.h"
#include "elf/die_string.h"
#include "elf/overloads.h"

#define MAX_DEPTH 64
#define MAX_PARAMETERS 64

/* A namespace, class or function of C++. */
struct scope {
	Dwarf_Die die;
	u32 parent; /* Its index plus one, or 0. */
	bool overloaded;
};

/* Most of a unit is the standard library, so that is indexed only if it is needed. */
enum unit_part {
	OWN_CODE,
	STANDARD_LIBRARY,
	NR_PARTS
};

struct die_names {
	/* The scopes of each unit in DWARF's order, by its Dwarf_CU. */
	GHashTable *units[NR_PARTS];
};

struct die_names *die_names_create(void)
{
	struct die_names *names = g_new0(struct die_names, 1);

	for (int part = 0; part < NR_PARTS; part++)
		names->units[part] =
			g_hash_table_new_full(NULL, NULL, NULL,
					      (GDestroyNotify)g_array_unref);
	return names;
}

void die_names_destroy(struct die_names *names)
{
	for (int part = 0; part < NR_PARTS; part++)
		g_hash_table_unref(names->units[part]);
	g_free(names);
}

static const char *linkage_name(Dwarf_Die *die)
{
	return die_inherited_string(die, DW_AT_linkage_name) ?:
		       die_inherited_string(die, DW_AT_MIPS_linkage_name);
}

static Dwarf_Word line_of(Dwarf_Die *die)
{
	Dwarf_Word line = 0;

	die_number(die, DW_AT_decl_line, &line);
	return line;
}

static Dwarf_Die declaration_of(Dwarf_Die die)
{
	for (int i = 0; i < MAX_DIE_LINKS && die_follow_origin(&die); i++)
		;
	return die;
}

static struct scope *scope_at(GArray *scopes, u32 number)
{
	return &g_array_index(scopes, struct scope, number - 1);
}

/* @seen has the number of the first function of each name among the siblings. */
static void check_overload(GArray *scopes, GHashTable **seen)
{
	struct scope *scope = scope_at(scopes, scopes->len), *first;
	const char *name = die_string(&scope->die, DW_AT_name);
	u32 number;

	if (!name || dwarf_hasattr(&scope->die, DW_AT_artificial) ||
	    dwarf_hasattr(&scope->die, DW_AT_deleted))
		return;
	if (!*seen)
		*seen = g_hash_table_new(g_str_hash, g_str_equal);
	number = GPOINTER_TO_UINT(g_hash_table_lookup(*seen, name));
	if (!number) {
		g_hash_table_insert(*seen, (void *)name,
				    GUINT_TO_POINTER(scopes->len));
		return;
	}
	/* A compiler may declare one function twice, but then at one place. */
	first = scope_at(scopes, number);
	if (line_of(&scope->die) != line_of(&first->die))
		scope->overloaded = first->overloaded = true;
}

static bool is_standard_library(Dwarf_Die *die)
{
	const char *name = dwarf_tag(die) == DW_TAG_namespace ?
				   die_inherited_string(die, DW_AT_name) :
				   NULL;

	return name && (!strcmp(name, "std") || !strcmp(name, "__gnu_cxx"));
}

static void index_scopes(GArray *scopes, Dwarf_Die *outer, u32 parent,
			 enum unit_part part, int depth)
{
	g_autoptr(GHashTable) seen = NULL;
	struct scope scope = { .parent = parent };

	if (depth == MAX_DEPTH || dwarf_child(outer, &scope.die))
		return;
	do {
		int tag = dwarf_tag(&scope.die);

		if (!depth && is_standard_library(&scope.die) !=
				      (part == STANDARD_LIBRARY))
			continue;
		if (tag == DW_TAG_lexical_block)
			index_scopes(scopes, &scope.die, parent, part, depth + 1);
		if (tag != DW_TAG_subprogram && tag != DW_TAG_namespace &&
		    tag != DW_TAG_class_type && tag != DW_TAG_structure_type &&
		    tag != DW_TAG_union_type && tag != DW_TAG_enumeration_type)
			continue;
		g_array_append_val(scopes, scope);
		if (tag == DW_TAG_subprogram && part == OWN_CODE)
			check_overload(scopes, &seen);
		index_scopes(scopes, &scope.die, scopes->len, part, depth + 1);
	} while (!dwarf_siblingof(&scope.die, &scope.die));
}

static int compare_dies(const void *left, const void *right)
{
	const struct scope *a = left, *b = right;

	return (a->die.addr > b->die.addr) - (a->die.addr < b->die.addr);
}

static GArray *scopes_of(struct die_names *names, Dwarf_Die *die,
			 enum unit_part part)
{
	GArray *scopes = g_hash_table_lookup(names->units[part], die->cu);
	Dwarf_Die unit;

	if (scopes)
		return scopes;
	scopes = g_array_new(FALSE, FALSE, sizeof(struct scope));
	g_hash_table_insert(names->units[part], die->cu, scopes);
	if (dwarf_diecu(die, &unit, NULL, NULL))
		index_scopes(scopes, &unit, 0, part, 0);
	return scopes;
}

/* Returns NULL if @die is none. Otherwise sets @scopes to those that it is among. */
static struct scope *find_scope(struct die_names *names, Dwarf_Die *die,
				GArray **scopes)
{
	struct scope *scope = NULL;

	for (int part = 0; !scope && part < NR_PARTS; part++) {
		*scopes = scopes_of(names, die, part);
		if ((*scopes)->len)
			scope = bsearch(&(struct scope){ .die = *die },
					(*scopes)->data, (*scopes)->len,
					sizeof(*scope), compare_dies);
	}
	return scope;
}

/* What a name is spelled into. Types refer to each other, so the steps are counted. */
struct spelling {
	struct die_names *names;
	GString *text;
	int steps_left;
};

static void spell(struct spelling *s, const char *text)
{
	g_string_append_len(s->text, text,
			    strnlen(text, MAX_NAME - MIN(s->text->len, MAX_NAME)));
}

static bool is_lambda(Dwarf_Die *type)
{
	for_each_child(type, die) {
		if (g_str_has_prefix(die_inherited_string(&die, DW_AT_name) ?: "",
				     "operator()"))
			return true;
	}
	return false;
}

static void spell_qualified(struct spelling *s, Dwarf_Die *named)
{
	Dwarf_Die die = declaration_of(*named);
	const char *name = die_inherited_string(named, DW_AT_name);
	const struct scope *scope;
	GArray *scopes;

	scope = find_scope(s->names, &die, &scopes);
	if (scope && scope->parent && s->steps_left-- > 0) {
		spell_qualified(s, &scope_at(scopes, scope->parent)->die);
		spell(s, "::");
	}
	if (name)
		spell(s, name);
	else if (dwarf_tag(&die) == DW_TAG_namespace)
		spell(s, "(anonymous namespace)");
	else
		spell(s, is_lambda(&die) ? "{lambda}" : "{unnamed type}");
}

/* As the demangler writes it: "char const*". A typedef is seen through. */
static void spell_type(struct spelling *s, Dwarf_Die typed)
{
	static const char *const marks[] = {
		[DW_TAG_pointer_type] = "*",
		[DW_TAG_reference_type] = "&",
		[DW_TAG_rvalue_reference_type] = "&&",
		[DW_TAG_const_type] = " const",
		[DW_TAG_volatile_type] = " volatile",
		[DW_TAG_restrict_type] = "",
		[DW_TAG_typedef] = "",
		[DW_TAG_array_type] = " []",
		[DW_TAG_subroutine_type] = " ()",
	};
	Dwarf_Die type = typed;
	size_t tag;

	if (s->steps_left-- <= 0 || !die_find_owner(&type, DW_AT_type) ||
	    !die_follow(&type, DW_AT_type)) {
		spell(s, "void");
		return;
	}
	tag = dwarf_tag(&type);
	if (tag < G_N_ELEMENTS(marks) && marks[tag]) {
		spell_type(s, type);
		spell(s, marks[tag]);
	} else if (tag == DW_TAG_base_type) {
		spell(s, die_inherited_string(&type, DW_AT_name) ?: "");
	} else {
		spell_qualified(s, &type);
	}
}

static bool points_to_const(Dwarf_Die die)
{
	/* "this" is a pointer, which may itself be const. */
	for (int i = 0; i < MAX_DIE_LINKS && die_follow(&die, DW_AT_type); i++) {
		if (dwarf_tag(&die) == DW_TAG_pointer_type)
			return die_follow(&die, DW_AT_type) &&
			       dwarf_tag(&die) == DW_TAG_const_type;
	}
	return false;
}

static void spell_parameters(struct spelling *s, Dwarf_Die *function)
{
	bool is_const = false, any = false;

	spell(s, "(");
	for_each_child(function, die) {
		if (dwarf_tag(&die) != DW_TAG_formal_parameter)
			continue;
		if (dwarf_hasattr(&die, DW_AT_artificial)) {
			is_const |= points_to_const(die);
			continue;
		}
		spell(s, any ? ", " : "");
		spell_type(s, die);
		any = true;
	}
	spell(s, is_const ? ") const" : ")");
}

static bool is_cxx(Dwarf_Die *die)
{
	Dwarf_Word language;
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL) ||
	    !die_number(&unit, DW_AT_language, &language))
		return false;
	return language == DW_LANG_C_plus_plus ||
	       language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 ||
	       language == DW_LANG_C_plus_plus_14;
}

static bool is_overloaded(struct die_names *names, Dwarf_Die *declaration)
{
	GArray *scopes;
	const struct scope *scope = find_scope(names, declaration, &scopes);

	return scope && scope->overloaded;
}

static void name_by_scopes(struct die_names *names, Dwarf_Die *declaration,
			   struct source_location *location)
{
	struct spelling s = { names, g_string_new(NULL), 4 * MAX_PARAMETERS };

	spell_qualified(&s, declaration);
	location->has_parameters = is_overloaded(names, declaration);
	if (location->has_parameters)
		spell_parameters(&s, declaration);
	location->function = g_string_free(s.text, FALSE);
}

void die_names_find(struct die_names *names, Dwarf_Die *die,
		    struct source_location *location)
{
	const char *linkage = linkage_name(die),
		   *name = die_inherited_string(die, DW_AT_name);
	Dwarf_Die declaration = declaration_of(*die);

	/* In C, a linkage name is an internal alias such as __GI_read. */
	if (linkage && (!name || g_str_has_prefix(linkage, "_Z") ||
			g_str_has_prefix(linkage, "_R"))) {
		location->symbol = linkage;
		location->has_parameters = may_be_overloaded(linkage) &&
					   is_cxx(&declaration) &&
					   is_overloaded(names, &declaration);
		location->function = location->has_parameters ?
					     demangle_with_parameters(linkage) :
					     demangle(linkage);
	} else if (name && is_cxx(&declaration)) {
		name_by_scopes(names, &declaration, location);
	} else if (name) {
		location->function = demangle(name);
	}
}
