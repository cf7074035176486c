// SPDX-License-Identifier: GPL-2.0
/* Names addresses from DWARF, Go's table, the PLT or the symbol tables. */
#include "symbols/elf_object.h"

#include "elf/demangle.h"
#include "elf/eh_frame.h"
#include "elf/gotable.h"
#include "elf/plt.h"
#include "elf/segments.h"

static void site_free(void *data)
{
	struct code_site *site = data;

	g_free(site->rule);
	g_free(site->frames);
	g_free(site);
}

/*
 * The paths in a file come from its owner, and the process chose the file. So
 * open them as the process's user or, if that is root, as the file's owner.
 */
static uid_t least_trusted(const struct elf_file *file,
			   const struct file_root *root)
{
	return root && root->uid ? root->uid : file->st.st_uid;
}

static void note_problem(const struct elf_object *object)
{
	const struct split_dwarf *split = object->info->split;

	if (split && split_dwarf_problem(split))
		dictionary_note(object->builder->dict, object->ref.id,
				"no inlined calls for %s: its split debug info %s",
				object->path, split_dwarf_problem(split));
	if (object->info->problem)
		dictionary_note(object->builder->dict, object->ref.id,
				"no source lines for %s: its debug info %s",
				object->path, object->info->problem);
}

struct elf_object *elf_object_create(struct frame_builder *builder, u32 id,
				     struct elf_file *file,
				     struct file_root *root)
{
	const struct object_record *record =
		dictionary_object_at(builder->dict, id);
	struct elf_object *object = g_new0(struct elf_object, 1);

	object->builder = builder;
	object->ref = (struct object_ref){
		.id = id,
		.context = { file_root_get(root), least_trusted(file, root) },
		.built = file->st.st_mtime,
	};
	object->file = file;
	object->path = g_strdup(dictionary_text(builder->dict, record->path));
	object->expects_gaps = record->kind == OBJECT_VDSO;
	object->arch = arch_of_machine(file->header.e_machine);
	object->segments = segments_read(file);
	object->go = gotable_create(file);
	object->plt = plt_create(file);
	object->eh_frame = eh_frame_open(file);
	object->info =
		debuginfo_create(builder->search_path, &object->ref.context,
				 file, object->path,
				 (builder->few_frames ? DEBUGINFO_LAZY : 0) |
					 (builder->values ? DEBUGINFO_VALUES : 0));
	object->sites = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
					      site_free);
	object->return_sites = g_hash_table_new(NULL, NULL);
	note_problem(object);
	return object;
}

void elf_object_destroy(struct elf_object *object)
{
	attachment_deinit(&object->values);
	g_hash_table_unref(object->return_sites);
	g_hash_table_unref(object->sites);
	debuginfo_destroy(object->info);
	dwarf_cfi_end(object->eh_frame);
	plt_destroy(object->plt);
	g_clear_pointer(&object->go, gotable_destroy);
	g_array_unref(object->segments);
	file_root_put(object->ref.context.root);
	g_free(object->path);
	g_free(object);
}

static void note_missing_symbols(struct elf_object *object)
{
	struct dictionary *dict = object->builder->dict;
	const char *build_id = object->file->build_id;
	u32 id = object->ref.id;

	/* A complete table has gaps too, for stubs and padding. */
	if (object->expects_gaps || object->info->separate ||
	    object->info->problem ||
	    elf_file_section(object->file, ".symtab", NULL))
		return;
	object->expects_gaps = true;
	if (elf_file_changed(object->file))
		dictionary_note(dict, id,
				"no symbols for %s: it was overwritten while in use",
				object->path);
	else if (build_id)
		dictionary_note(dict, id,
				"%s (build ID %s) is stripped: install its debug package and run 'sampctl symbolize', or use --symfs or --debuginfod",
				object->path, build_id);
	else
		dictionary_note(dict, id,
				"%s is stripped and has no build ID: run a copy that has its symbols",
				object->path);
}

/* Of a function's aliases the symbol table has the public one, so it overrides DWARF. */
static void name_by_symbol(GArray *locations, const char *symbol)
{
	struct source_location *outermost =
		locations->len ? location_at(locations, 0) : NULL;

	/* The name has to be the same where the function is inlined. */
	if (outermost && outermost->has_parameters && may_be_overloaded(symbol))
		return;
	locations_set_function(locations, demangle(symbol));
	outermost = location_at(locations, 0);
	outermost->symbol = symbol;
	outermost->has_parameters = false;
}

static void find_locations(struct elf_object *object, u64 addr, GArray *locations)
{
	bool in_plt = plt_contains(object->plt, addr);
	const struct range *symbol;
	char *stub;

	/* Go's own table has the names that its programmers know, and every inlined call. */
	if (object->go && gotable_location(object->go, addr, locations))
		return;
	/* No unit has the PLT, and it would take a search of them all to learn that. */
	if (!in_plt)
		debuginfo_locations(object->info, addr, locations);
	note_problem(object);
	stub = plt_name(object->plt, addr);
	symbol = stub ? NULL : debuginfo_function(object->info, addr);
	if (symbol)
		name_by_symbol(locations, symbol->name);
	locations_set_function(locations, stub);
	for (u32 i = 0; i < locations->len; i++)
		debuginfo_tell_apart(object->info, location_at(locations, i));
	if (!locations->len && !in_plt)
		note_missing_symbols(object);
}

struct frames *elf_object_frames(struct elf_object *object, u64 addr, u32 flags)
{
	g_autoptr(GArray) locations = locations_create();

	find_locations(object, addr - !!(flags & FRAME_RETURN), locations);
	return frame_builder_frames(object->builder, &object->ref, addr, flags,
				    locations);
}

char *name_with_offset(const char *name, u64 offset)
{
	return offset ? g_strdup_printf("%s+0x%" PRIx64, name, offset) :
			g_strdup(name);
}

char *elf_object_variable(struct elf_object *object, u64 addr)
{
	const struct range *symbol = debuginfo_variable(object->info, addr);
	g_autofree char *name = NULL;

	if (!symbol)
		return NULL;
	name = demangle(symbol->name);
	return name_with_offset(name, addr - symbol->start);
}
