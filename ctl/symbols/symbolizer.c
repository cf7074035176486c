// SPDX-License-Identifier: GPL-2.0
/* Resolves frames again, and renumbers the records that refer to them. */
#include "symbols/symbolizer.h"

#include "recording/schema.h"
#include "symbols/elf_object.h"
#include "symbols/kernel/vmlinux.h"
#include "symbols/perfmap.h"

/* What this machine has for an object of the recording. */
struct local_files {
	struct elf_file *file;
	struct elf_object *object;
	struct perf_map *map;
};

struct old_frame {
	struct frames *frames;
	bool inlined;
	bool replaced;
};

struct symbolizer {
	struct sink sink;
	struct sink *out;
	struct dictionary *dict;
	struct frame_builder *builder;
	const char *vmlinux_path;
	struct vmlinux *vmlinux;
	char *release;
	GError *error;
	struct symbolizer_totals totals;

	/* By old number. Only what the dictionary numbers has new ones. */
	GArray *numbers[NR_RECORD_TYPES];
	GArray *frames;
	/* Whether its innermost frame was replaced. */
	GByteArray *stack_replaced;
	GHashTable *found; /* By new number. */
};

static void local_files_free(void *data)
{
	struct local_files *found = data;

	g_clear_pointer(&found->object, elf_object_destroy);
	g_clear_pointer(&found->file, elf_file_destroy);
	g_clear_pointer(&found->map, perf_map_destroy);
	g_free(found);
}

static void old_frame_clear(void *data)
{
	g_free(((struct old_frame *)data)->frames);
}

static void renumber(const struct symbolizer *s, struct record *record)
{
	const struct schema *schema = &schemas[record->type];

	for (size_t i = 0; i < schema->nr_fields; i++) {
		const struct field *field = &schema->fields[i];
		u32 *number = (u32 *)((char *)record + field->offset);

		if ((field->kind == FIELD_REFERENCE ||
		     field->kind == FIELD_REQUIRED) &&
		    s->numbers[field->limit])
			*number = g_array_index(s->numbers[field->limit], u32,
						*number);
	}
}

/* No build ID proves a perf map right, so take one only from --symfs. */
static struct perf_map *find_perf_map(const struct search_path *search_path,
				      const char *path)
{
	struct perf_map *map __destroy(perf_map) = perf_map_create();
	g_autofree char *name = g_path_get_basename(path);

	if (!search_path->symfs || !g_pattern_match_simple("perf-*.map", name))
		return NULL;
	if (perf_map_update(map, search_path->symfs, path) == PERF_MAP_MISSING &&
	    perf_map_update(map, search_path->symfs, name) == PERF_MAP_MISSING)
		return NULL;
	return g_steal_pointer(&map);
}

static struct local_files *find(struct symbolizer *s, u32 id)
{
	const struct object_record *object = dictionary_object_at(s->dict, id);
	const char *path = dictionary_text(s->dict, object->path);
	struct local_files *found =
		g_hash_table_lookup(s->found, GUINT_TO_POINTER(id));

	if (found)
		return found;
	found = g_new0(struct local_files, 1);
	g_hash_table_insert(s->found, GUINT_TO_POINTER(id), found);
	if (object->kind == OBJECT_JIT)
		found->map = find_perf_map(s->builder->search_path, path);
	else if (object->build_id && object->kind <= OBJECT_VDSO)
		found->file =
			search_path_find_object(s->builder->search_path, path,
						dictionary_text(s->dict,
								object->build_id));
	if (found->file)
		found->object =
			elf_object_create(s->builder, id, found->file, NULL);
	return found;
}

/* The image's record comes before that of any module. */
static struct vmlinux *kernel_files(struct symbolizer *s,
				    const struct object_record *object)
{
	if (object->kind == OBJECT_KERNEL && !s->vmlinux && !s->error)
		s->vmlinux =
			vmlinux_create(s->builder, s->vmlinux_path, s->release,
				       object->build_id ?
					       dictionary_text(s->dict,
							       object->build_id) :
					       NULL,
				       &s->error);
	return s->vmlinux;
}

static struct frames *resolve_frame(struct symbolizer *s,
				    const struct frame_record *frame)
{
	const struct object_record *object =
		dictionary_object_at(s->dict, frame->object);
	const char *function = dictionary_text(s->dict, frame->function);
	const struct range *code;
	struct local_files *found;

	if (object->kind == OBJECT_KERNEL || object->kind == OBJECT_MODULE) {
		/* Frames such as [truncated] stand for no address. */
		if (!kernel_files(s, object) || *function == '[')
			return NULL;
		return vmlinux_frames(s->vmlinux, frame->object,
				      *function ? function : NULL,
				      frame->offset, frame->flags);
	}
	found = find(s, frame->object);
	if (found->object)
		return elf_object_frames(found->object, frame->offset,
					 frame->flags);
	if (!found->map || frame->function)
		return NULL;
	code = perf_map_find(found->map,
			     frame->offset - !!(frame->flags & FRAME_RETURN));
	return code ? frames_of_one(frame_builder_plain_frame(s->builder,
							      frame->object,
							      code->start, 0,
							      code->name)) :
		      NULL;
}

static bool says_more(const struct symbolizer *s, const struct frames *frames,
		      const struct frame_record *old)
{
	const struct frame_record *new =
		dictionary_frame_at(s->dict, frames->ids[0]);

	return new->function ? new->file || !old->function :
			       new->file && !old->function;
}

static void take_frame(struct symbolizer *s, const struct frame_record *frame)
{
	struct old_frame old = { .inlined = frame->flags & FRAME_INLINED };

	if (frame->object && !frame->file && !old.inlined)
		old.frames = resolve_frame(s, frame);
	old.replaced = old.frames && says_more(s, old.frames, frame);
	if (!old.replaced) {
		g_free(old.frames);
		old.frames = frames_of_one(dictionary_frame(s->dict, frame));
	}
	g_array_append_val(s->frames, old);

	s->totals.frames++;
	s->totals.improved += old.replaced;
	s->totals.unnamed +=
		!dictionary_frame_at(s->dict, old.frames->ids[0])->function;
}

static u32 take_stack(struct symbolizer *s, const struct stack_record *old,
		      u32 caller)
{
	const struct old_frame *frame =
		&g_array_index(s->frames, struct old_frame, old->frame);
	/* A frame that was replaced has brought its inlined frames along. */
	bool superseded = frame->inlined && s->stack_replaced->data[old->caller];
	u8 replaced = frame->replaced || superseded;

	g_byte_array_append(s->stack_replaced, &replaced, 1);
	return superseded ? caller :
			    stack_with_frames(s->dict, caller, frame->frames);
}

/* A frame that was replaced may now be several, and its values not the innermost's. */
static u32 take_values(struct symbolizer *s, const struct values_record *old,
		       const struct values_record *renumbered)
{
	return s->stack_replaced->data[old->stack] ?
		       renumbered->outer :
		       dictionary_values(s->dict, renumbered);
}

/* Drops the old notes of an object that was found: it makes its own anew. */
static void take_note(struct symbolizer *s, const struct note_record *note)
{
	const struct local_files *found = note->object ? find(s, note->object) :
							 NULL;

	if (!found || (!found->object && !found->map))
		dictionary_note(s->dict, note->object, "%s",
				dictionary_text(s->dict, note->text));
}

static void put(struct sink *sink, const struct record *old)
{
	struct symbolizer *s = container_of(sink, struct symbolizer, sink);
	struct record record = *old;
	u32 number;

	renumber(s, &record);
	switch (record.type) {
	case RECORD_STRING:
		number = dictionary_string(s->dict, record.string.text);
		break;
	case RECORD_OBJECT:
		number = dictionary_object(s->dict, &record.object);
		kernel_files(s, &record.object);
		break;
	case RECORD_STACK:
		number = take_stack(s, &old->stack, record.stack.caller);
		break;
	case RECORD_ARGUMENT:
		number = dictionary_argument(s->dict, &record.argument);
		break;
	case RECORD_VALUES:
		number = take_values(s, &old->values, &record.values);
		break;
	case RECORD_FRAME:
		take_frame(s, &record.frame);
		return;
	case RECORD_NOTE:
		take_note(s, &record.note);
		return;
	default:
		if (record.type == RECORD_SESSION)
			s->release = g_strdup(record.session.kernel_release);
		sink_put(s->out, &record);
		return;
	}
	g_array_append_val(s->numbers[record.type], number);
}

/* Number 0 means none, in the old numbering as in the new. */
static GArray *table_create(size_t element_size)
{
	return g_array_set_size(g_array_new(FALSE, TRUE, element_size), 1);
}

struct symbolizer *symbolizer_create(const struct symbol_options *options,
				     struct sink *out, GError **err)
{
	struct symbolizer *s = g_new0(struct symbolizer, 1);
	const u8 no = false;

	s->sink.put = put;
	s->out = out;
	s->vmlinux_path = options->vmlinux;
	s->numbers[RECORD_STRING] = table_create(sizeof(u32));
	s->numbers[RECORD_OBJECT] = table_create(sizeof(u32));
	s->numbers[RECORD_STACK] = table_create(sizeof(u32));
	s->numbers[RECORD_ARGUMENT] = table_create(sizeof(u32));
	s->numbers[RECORD_VALUES] = table_create(sizeof(u32));
	s->frames = table_create(sizeof(struct old_frame));
	g_array_set_clear_func(s->frames, old_frame_clear);
	s->stack_replaced = g_byte_array_append(g_byte_array_new(), &no, 1);
	s->found = g_hash_table_new_full(NULL, NULL, NULL, local_files_free);
	s->dict = dictionary_create(out);
	s->builder = frame_builder_create(options, s->dict, err);
	if (s->builder)
		return s;
	symbolizer_destroy(s);
	return NULL;
}

void symbolizer_destroy(struct symbolizer *s)
{
	g_clear_pointer(&s->vmlinux, vmlinux_destroy);
	g_hash_table_unref(s->found);
	g_clear_pointer(&s->builder, frame_builder_destroy);
	dictionary_destroy(s->dict);
	g_byte_array_unref(s->stack_replaced);
	g_array_unref(s->frames);
	for (int type = 0; type < NR_RECORD_TYPES; type++)
		g_clear_pointer(&s->numbers[type], g_array_unref);
	g_clear_error(&s->error);
	g_free(s->release);
	g_free(s);
}

struct sink *symbolizer_sink(struct symbolizer *s)
{
	return &s->sink;
}

bool symbolizer_check(const struct symbolizer *s, GError **err)
{
	return !s->error || fail(err, "%s", s->error->message);
}

const struct symbolizer_totals *symbolizer_totals(const struct symbolizer *s)
{
	return &s->totals;
}
