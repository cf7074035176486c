// SPDX-License-Identifier: GPL-2.0
/* Reads the parameters of an address from DWARF on first use, and caches them. */
#include "values/site.h"

#include <dwarf.h>

#include "elf/die_links.h"
#include "values/call_site.h"
#include "values/fetch.h"
#include "values/prologue.h"
#include "waits/functions.h"

/* What is attached to an object. */
struct value_sites {
	GHashTable *by_key;
	struct type_table *types;
	bool is_runtime;
};

/* A site that is being read. */
struct site_reader {
	const struct walked_frame *frame;
	struct dictionary *dict;
	struct type_table *types;
	struct code_scopes scopes;
	u64 addr; /* For a return address, one within the call. */
	bool in_prologue;
	bool needs_entry;
};

static void parameter_clear(void *data)
{
	g_free(((struct parameter *)data)->place);
}

static void site_function_clear(void *data)
{
	g_array_unref(((struct site_function *)data)->parameters);
}

static void value_site_free(void *data)
{
	struct value_site *site = data;

	g_clear_pointer(&site->passed, g_array_unref);
	g_clear_pointer(&site->functions, g_array_unref);
	g_free(site->base);
	g_free(site);
}

static void value_sites_destroy(void *data)
{
	struct value_sites *sites = data;

	g_hash_table_unref(sites->by_key);
	type_table_destroy(sites->types);
	g_free(sites);
}

static struct value_sites *value_sites_of(struct elf_object *object)
{
	struct value_sites *sites = object->values.data;

	if (sites)
		return sites;
	sites = g_new0(struct value_sites, 1);
	sites->by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
					      value_site_free);
	sites->types = type_table_create();
	sites->is_runtime = function_is_runtime("", "", basename(object->path));
	attachment_set(&object->values, sites, value_sites_destroy);
	return sites;
}

/* What @die is a copy of, made for an inlined call or a clone; or else itself. */
static Dwarf_Die original_of(Dwarf_Die die)
{
	for (int i = 0;
	     i < MAX_DIE_LINKS && die_follow(&die, DW_AT_abstract_origin); i++)
		;
	return die;
}

/* Appends the DIEs of the parameters of @function, and of a pack's if @nested. */
static void list_parameters(Dwarf_Die *function, GArray *dies, bool nested)
{
	for_each_child(function, die) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_GNU_formal_parameter_pack && nested)
			list_parameters(&die, dies, false);
		/* Go lists its results as parameters that are variable. */
		else if (tag == DW_TAG_formal_parameter &&
			 dies->len <= MAX_ARGUMENTS &&
			 !die_flag(&die, DW_AT_variable_parameter))
			g_array_append_val(dies, die);
	}
}

static GArray *parameter_dies(Dwarf_Die function)
{
	GArray *dies = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));

	list_parameters(&function, dies, true);
	return dies;
}

static Dwarf_Die *find_copy(GArray *copies, const Dwarf_Die *original)
{
	for (u32 i = 0; i < copies->len; i++) {
		Dwarf_Die *copy = &g_array_index(copies, Dwarf_Die, i);

		if (original_of(*copy).addr == original->addr)
			return copy;
	}
	return NULL;
}

static bool is_on_stack(const struct value_place *place)
{
	u64 reg;

	return place->count && !place_is_register(place, &reg) &&
	       !place_has_op(place, DW_OP_stack_value) &&
	       !place_has_op(place, DW_OP_implicit_value);
}

/* @die is NULL if the compiler has left the parameter out. */
static struct value_place *read_place(struct site_reader *r, Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	struct value_place *place;

	if (die && dwarf_attr(die, DW_AT_const_value, &attr))
		return place_of_constant(&attr);
	place = place_read(die ? dwarf_attr(die, DW_AT_location, &attr) : NULL,
			   r->addr);
	if (r->in_prologue && !place->listed && is_on_stack(place))
		g_clear_pointer(&place, g_free);
	else
		r->needs_entry |= place_has_op(place, DW_OP_entry_value);
	return place;
}

/* Returns 0 for a parameter that is not worth showing. @copy may be NULL. */
static u32 read_name(struct site_reader *r, Dwarf_Die *original,
		     Dwarf_Die *copy, u32 index)
{
	const char *name = die_inherited_string(copy ?: original, DW_AT_name);
	char number[sizeof("#4294967295")];

	/* gcc gives constructors hidden ones, which most copies do not take. */
	if (name && !copy && g_str_has_prefix(name, "__") &&
	    die_flag(original, DW_AT_artificial))
		return 0;
	if (name)
		return dictionary_string(r->dict, name);
	if (!copy || !dwarf_hasattr(copy, DW_AT_location))
		return 0;
	g_snprintf(number, sizeof(number), "#%u", index + 1);
	return dictionary_string(r->dict, number);
}

/* A copy of a function may lack parameters, and have the rest in any order. */
static GArray *read_parameters(struct site_reader *r, Dwarf_Die *function)
{
	GArray *parameters = g_array_new(FALSE, FALSE, sizeof(struct parameter));
	g_autoptr(GArray) originals = parameter_dies(original_of(*function));
	g_autoptr(GArray) copies = parameter_dies(*function);

	g_array_set_clear_func(parameters, parameter_clear);
	if (originals->len > MAX_ARGUMENTS)
		dictionary_note(r->dict, 0,
				"values are kept of only the first %d arguments of a function",
				MAX_ARGUMENTS);
	for (u32 i = 0; i < MIN(originals->len, MAX_ARGUMENTS); i++) {
		Dwarf_Die *original = &g_array_index(originals, Dwarf_Die, i);
		Dwarf_Die *copy = find_copy(copies, original);
		struct parameter parameter = { .name = read_name(r, original,
								 copy, i) };

		if (!parameter.name)
			continue;
		parameter.type = type_of(r->types, original);
		parameter.place = read_place(r, copy);
		g_array_append_val(parameters, parameter);
	}
	return parameters;
}

static bool is_own_frame(const struct dictionary *dict, u32 id)
{
	const struct frame_record *frame = dictionary_frame_at(dict, id);

	return !function_is_runtime(dictionary_text(dict, frame->function),
				    dictionary_text(dict, frame->file), "");
}

/* Go's frames come from its own table, which may have other inlined calls. */
static bool is_same_function(struct site_reader *r, u32 index)
{
	const struct frame_record *frame =
		dictionary_frame_at(r->dict, r->frame->site->frames->ids[index]);

	return !index || !r->frame->object->go ||
	       !g_strcmp0(die_inherited_string(&r->scopes.functions[index],
					       DW_AT_name),
			  dictionary_text(r->dict, frame->function));
}

/* With -g1 or -gline-tables-only, DWARF has functions but none of their parameters. */
static bool describes_parameters(struct site_reader *r)
{
	Dwarf_Die function = r->scopes.functions[0], unit;

	if (die_find_owner(&function, DW_AT_prototyped))
		return true;
	function = original_of(r->scopes.functions[0]);
	for_each_child(&function, die) {
		if (dwarf_tag(&die) == DW_TAG_formal_parameter)
			return true;
	}
	if (!dwarf_diecu(&function, &unit, NULL, NULL))
		return false;
	for_each_child(&unit, die) {
		if (dwarf_tag(&die) == DW_TAG_base_type)
			return true;
	}
	return false;
}

static void read_functions(struct site_reader *r, struct value_site *site)
{
	const struct frames *frames = r->frame->site->frames;

	for (u32 i = 0;
	     i < MIN(frames->count, r->scopes.count) && is_same_function(r, i);
	     i++) {
		struct site_function function = { .nr_inner = frames->count -
							      1 - i };

		if (!is_own_frame(r->dict, frames->ids[i]))
			continue;
		function.parameters = read_parameters(r, &r->scopes.functions[i]);
		g_array_append_val(site->functions, function);
	}
}

static void read_call(struct site_reader *r, struct value_site *site)
{
	const struct walked_frame *frame = r->frame;

	site->target = call_site_target(frame->object, frame->addr);
	if (site->target)
		site->passed =
			call_site_registers(r->scopes.functions, frame->addr);
	for (u32 i = 0; site->passed && i < site->passed->len; i++)
		r->needs_entry |=
			place_has_op(g_array_index(site->passed,
						   struct passed_register, i)
					     .value,
				     DW_OP_entry_value);
}

static void read_site(struct site_reader *r, struct value_site *site)
{
	Dwarf_Die *function = r->scopes.functions;
	u64 entry = r->scopes.entry.start, body = prologue_end(&r->scopes), reg;
	Dwarf_Attribute attr;

	r->in_prologue = !r->frame->is_return && r->addr >= entry &&
			 r->addr < body;
	site->base = place_read(dwarf_attr(function, DW_AT_frame_base, &attr),
				r->addr);
	if (place_is_register(site->base, &reg) && reg < MAX_REGS &&
	    !frame_base_is_set(r->frame->object, reg, entry, body, r->addr))
		site->unset = REG_BIT(reg);

	site->functions = g_array_new(FALSE, FALSE, sizeof(struct site_function));
	g_array_set_clear_func(site->functions, site_function_clear);
	read_functions(r, site);
	if (r->frame->is_return)
		read_call(r, site);
	if (r->needs_entry && makes_no_tail_call(function))
		site->entry = entry;
}

static struct value_site *value_site_create(const struct walked_frame *frame,
					    struct type_table *types)
{
	struct value_site *site = g_new0(struct value_site, 1);
	struct site_reader r = {
		.frame = frame,
		.dict = frame->object->builder->dict,
		.types = types,
		.addr = frame->addr - frame->is_return,
	};

	site->key = frame->site->key;
	if (lines_scopes(frame->object->info->lines, r.addr, &r.scopes) &&
	    r.scopes.count && describes_parameters(&r))
		read_site(&r, site);
	return site;
}

const struct value_site *value_site_of(const struct walked_frame *frame)
{
	struct value_sites *sites;
	struct value_site *site;

	if (!frame->object || !frame->object->info->lines)
		return NULL;
	sites = value_sites_of(frame->object);
	if (sites->is_runtime)
		return NULL;
	site = g_hash_table_lookup(sites->by_key, &frame->site->key);
	if (!site) {
		site = value_site_create(frame, sites->types);
		g_hash_table_add(sites->by_key, site);
	}
	return site->functions ? site : NULL;
}
