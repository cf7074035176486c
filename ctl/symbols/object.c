// SPDX-License-Identifier: GPL-2.0
#include "symbols/object.h"

#include "elf/demangle.h"
#include "elf/gotable.h"
#include "elf/plt.h"
#include "elf/segments.h"
#include "symbols/rules.h"

static void site_free(void *data)
{
	struct site *site = data;

	g_free(site->rule);
	g_free(site->frames);
	g_free(site);
}

/* Whoever wrote the file chose its paths, and so did whoever runs it. */
static uid_t least_trusted(const struct elf_file *file,
			   const struct origin *origin)
{
	return origin && origin->uid ? origin->uid : file->st.st_uid;
}

struct object *object_create(struct namer *namer, u32 id, struct elf_file *file,
			     struct origin *origin)
{
	const struct object_record *record =
		dictionary_object_at(namer->dict, id);
	struct object *object = g_new0(struct object, 1);

	object->namer = namer;
	object->naming = (struct naming){
		.object = id,
		.seeker = { origin_get(origin), least_trusted(file, origin) },
		.built = file->st.st_mtime,
	};
	object->file = file;
	object->path = g_strdup(dictionary_text(namer->dict, record->path));
	object->expects_gaps = record->kind == OBJECT_VDSO;
	object->arch = arch_of_machine(file->header.e_machine);
	object->segments = segments_read(file);
	object->go = gotable_create(file);
	object->plt = plt_create(file);
	object->eh_frame = rules_open_eh_frame(file);
	object->info = debuginfo_create(namer->finder, &object->naming.seeker,
					file, object->path);
	object->sites = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
					      site_free);
	object->return_sites = g_hash_table_new(NULL, NULL);
	if (object->info->trouble)
		dictionary_note(namer->dict, id,
				"no source lines for %s: its debug info %s",
				object->path, object->info->trouble);
	return object;
}

void object_destroy(struct object *object)
{
	g_hash_table_unref(object->return_sites);
	g_hash_table_unref(object->sites);
	debuginfo_destroy(object->info);
	dwarf_cfi_end(object->eh_frame);
	plt_destroy(object->plt);
	g_clear_pointer(&object->go, gotable_destroy);
	g_array_unref(object->segments);
	origin_put(object->naming.seeker.origin);
	g_free(object->path);
	g_free(object);
}

static void note_missing_symbols(struct object *object)
{
	struct dictionary *dict = object->namer->dict;
	const char *build_id = object->file->build_id;
	u32 id = object->naming.object;

	/* A complete table has gaps too, for stubs and padding. */
	if (object->expects_gaps || object->info->separate ||
	    object->info->trouble ||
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

static void find_places(struct object *object, u64 addr, GArray *places)
{
	const struct range *symbol;
	char *stub;

	if (object->info->lines)
		lines_find(object->info->lines, addr, places);
	/* Go's own table has the names that its programmers know. */
	if (object->go && gotable_place(object->go, addr, places))
		return;
	stub = plt_name(object->plt, addr);
	symbol = stub ? NULL : debuginfo_function(object->info, addr);
	places_set_function(places, symbol ? demangle(symbol->name) : stub);
	if (!places->len && !plt_contains(object->plt, addr))
		note_missing_symbols(object);
}

struct frames *object_frames(struct object *object, u64 addr, u32 flags)
{
	g_autoptr(GArray) places = places_create();

	find_places(object, addr - !!(flags & FRAME_RETURN), places);
	return namer_frames(object->namer, &object->naming, addr, flags, places);
}

const struct site *object_site(struct object *object, u64 addr, u32 flags)
{
	bool is_return = flags & FRAME_RETURN;
	u64 key = addr << 1 | is_return;
	struct site *site = g_hash_table_lookup(object->sites, &key);

	if (site)
		return site;
	site = g_new0(struct site, 1);
	site->key = key;
	site->rule = rules_find(object, addr, is_return);
	/* A handler returns to the start of a trampoline that never called it. */
	if (site->rule->flags & RULE_SIGNAL)
		flags = 0;
	site->frames = object_frames(object, addr, flags);
	g_hash_table_add(object->sites, site);
	return site;
}

bool object_is_return_site(struct object *object, u64 addr)
{
	void *key = GSIZE_TO_POINTER(addr), *verdict;

	if (!g_hash_table_lookup_extended(object->return_sites, key, NULL,
					  &verdict)) {
		verdict = GINT_TO_POINTER(rules_can_return_to(object, addr));
		g_hash_table_insert(object->return_sites, key, verdict);
	}
	return verdict;
}

char *name_with_offset(const char *name, u64 offset)
{
	return offset ? g_strdup_printf("%s+0x%" PRIx64, name, offset) :
			g_strdup(name);
}

char *object_variable(struct object *object, u64 addr)
{
	const struct range *symbol = debuginfo_variable(object->info, addr);
	g_autofree char *name = NULL;

	if (!symbol)
		return NULL;
	name = demangle(symbol->name);
	return name_with_offset(name, addr - symbol->start);
}
