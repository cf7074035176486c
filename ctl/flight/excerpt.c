// SPDX-License-Identifier: GPL-2.0
/* Holds each definition back until a record refers to it, as the schema tells. */
#include "flight/excerpt.h"

#include <glib.h>
#include <string.h>

#include "recording/schema.h"

#define BODY_OFFSET offsetof(struct record, session)
#define BODY_SIZE(member) sizeof(((struct record *)NULL)->member)

/* The types of record that others refer to by number, threads apart. */
static const u32 definition_sizes[NR_RECORD_TYPES] = {
	[RECORD_STRING] = BODY_SIZE(string),
	[RECORD_OBJECT] = BODY_SIZE(object),
	[RECORD_FRAME] = BODY_SIZE(frame),
	[RECORD_STACK] = BODY_SIZE(stack),
	[RECORD_RESOURCE] = BODY_SIZE(resource),
	[RECORD_ARGUMENT] = BODY_SIZE(argument),
	[RECORD_VALUES] = BODY_SIZE(values),
};

/* The dictionary has a copy of each definition, and tables and caches besides. */
#define NR_COPIES 2
#define TABLE_BYTES 48

struct definitions {
	GArray *bodies;
	GArray *numbers; /* In the recording; 0 if it does not have that one yet. */
	u32 nr_written;
};

struct reference {
	enum record_type type;
	u32 number;
};

struct excerpt {
	struct sink sink;
	struct sink *out;
	bool open; /* A recording has begun, and has not ended. */
	struct definitions definitions[NR_RECORD_TYPES];
	GStringChunk *texts;
	GArray *preamble; /* The records that each recording begins with. */
	GHashTable *object_notes; /* From an object to an array of its notes. */
	GArray *due_notes; /* Those of the objects that have just been written. */
	GArray *needed; /* A stack of references, since callers nest too deep. */
	u64 size;
};

static void *field_in(struct record *record, const struct field *field)
{
	return (char *)record + field->offset;
}

static struct record copy_record(struct excerpt *e, const struct record *record)
{
	const struct schema *schema = &schemas[record->type];
	struct record copy = *record;

	for (size_t i = 0; i < schema->nr_fields; i++) {
		const char **text = field_in(&copy, &schema->fields[i]);

		if (schema->fields[i].kind != FIELD_TEXT || !*text)
			continue;
		*text = g_string_chunk_insert(e->texts, *text);
		e->size += NR_COPIES * strlen(*text);
	}
	return copy;
}

static void add_definition(struct excerpt *e, const struct record *record)
{
	struct definitions *definitions = &e->definitions[record->type];
	struct record copy = copy_record(e, record);

	g_array_append_vals(definitions->bodies, (char *)&copy + BODY_OFFSET, 1);
	g_array_set_size(definitions->numbers, definitions->bodies->len);
	e->size += NR_COPIES * definition_sizes[record->type] + TABLE_BYTES;
}

static struct record definition_of(const struct excerpt *e, struct reference ref)
{
	struct record record = { .type = ref.type };
	size_t size = definition_sizes[ref.type];

	memcpy((char *)&record + BODY_OFFSET,
	       e->definitions[ref.type].bodies->data + (ref.number - 1) * size,
	       size);
	return record;
}

static u32 *new_number(const struct excerpt *e, struct reference ref)
{
	return &g_array_index(e->definitions[ref.type].numbers, u32,
			      ref.number - 1);
}

/*
 * Writes @record with the new numbers. If it refers to something that has none
 * yet, adds that to @needed instead, and returns false.
 */
static bool try_write(struct excerpt *e, struct record record)
{
	const struct schema *schema = &schemas[record.type];
	bool complete = true;

	for (size_t i = 0; i < schema->nr_fields; i++) {
		const struct field *field = &schema->fields[i];
		u32 *number = field_in(&record, field);
		struct reference ref;

		if ((field->kind != FIELD_REFERENCE &&
		     field->kind != FIELD_REQUIRED) ||
		    !definition_sizes[field->limit] || !*number)
			continue;
		ref = (struct reference){ field->limit, *number };
		*number = *new_number(e, ref);
		if (!*number) {
			g_array_append_val(e->needed, ref);
			complete = false;
		}
	}
	if (complete)
		sink_put(e->out, &record);
	return complete;
}

static void write_needed(struct excerpt *e)
{
	while (e->needed->len) {
		u32 top = e->needed->len - 1;
		struct reference ref =
			g_array_index(e->needed, struct reference, top);
		const GArray *notes;

		if (*new_number(e, ref)) {
			g_array_set_size(e->needed, top);
			continue;
		}
		if (!try_write(e, definition_of(e, ref)))
			continue;
		*new_number(e, ref) = ++e->definitions[ref.type].nr_written;
		notes = ref.type != RECORD_OBJECT ?
				NULL :
				g_hash_table_lookup(e->object_notes,
						    GUINT_TO_POINTER(ref.number));
		if (notes)
			g_array_append_vals(e->due_notes, notes->data,
					    notes->len);
	}
}

static void write_one(struct excerpt *e, const struct record *record)
{
	while (!try_write(e, *record))
		write_needed(e);
}

static void write_record(struct excerpt *e, const struct record *record)
{
	write_one(e, record);
	/* A note needs only its text, so none falls due meanwhile. */
	for (u32 i = 0; i < e->due_notes->len; i++)
		write_one(e, &g_array_index(e->due_notes, struct record, i));
	g_array_set_size(e->due_notes, 0);
}

static void begin_recording(struct excerpt *e)
{
	e->open = true;
	for (u32 i = 0; i < e->preamble->len; i++)
		write_record(e, &g_array_index(e->preamble, struct record, i));
}

static void end_recording(struct excerpt *e)
{
	e->open = false;
	for (u32 type = 0; type < NR_RECORD_TYPES; type++) {
		struct definitions *definitions = &e->definitions[type];

		if (!definitions->nr_written)
			continue;
		g_array_set_size(definitions->numbers, 0);
		g_array_set_size(definitions->numbers, definitions->bodies->len);
		definitions->nr_written = 0;
	}
}

static GArray *array_of_records(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct record));
}

static void add_to_preamble(struct excerpt *e, const struct record *record)
{
	struct record copy = copy_record(e, record);

	g_array_append_val(e->preamble, copy);
	e->size += sizeof(copy);
	if (e->open)
		write_record(e, record);
	else if (e->out && record->type == RECORD_SESSION)
		begin_recording(e);
}

static void add_object_note(struct excerpt *e, const struct record *record)
{
	struct reference object = { RECORD_OBJECT, record->note.object };
	void *key = GUINT_TO_POINTER(object.number);
	GArray *notes = g_hash_table_lookup(e->object_notes, key);

	if (!notes) {
		notes = array_of_records();
		g_hash_table_insert(e->object_notes, key, notes);
	}
	g_array_append_vals(notes, record, 1);
	e->size += sizeof(*record);
	if (*new_number(e, object))
		write_record(e, record);
}

static void excerpt_put(struct sink *sink, const struct record *record)
{
	struct excerpt *e = container_of(sink, struct excerpt, sink);

	if (definition_sizes[record->type]) {
		add_definition(e, record);
	} else if (record->type == RECORD_NOTE && record->note.object) {
		add_object_note(e, record);
	} else if (record->type == RECORD_SESSION ||
		   record->type == RECORD_TARGET || record->type == RECORD_NOTE) {
		add_to_preamble(e, record);
	} else if (e->out) {
		if (!e->open)
			begin_recording(e);
		write_record(e, record);
		if (record->type == RECORD_END)
			end_recording(e);
	}
}

struct excerpt *excerpt_create(struct sink *out)
{
	struct excerpt *e = g_new0(struct excerpt, 1);

	e->sink.put = excerpt_put;
	e->out = out;
	for (u32 type = 0; type < NR_RECORD_TYPES; type++) {
		if (!definition_sizes[type])
			continue;
		e->definitions[type].bodies =
			g_array_new(FALSE, FALSE, definition_sizes[type]);
		e->definitions[type].numbers =
			g_array_new(FALSE, TRUE, sizeof(u32));
	}
	e->texts = g_string_chunk_new(1 << 16);
	e->preamble = array_of_records();
	e->object_notes = g_hash_table_new_full(NULL, NULL, NULL,
						(GDestroyNotify)g_array_unref);
	e->due_notes = array_of_records();
	e->needed = g_array_new(FALSE, FALSE, sizeof(struct reference));
	return e;
}

void excerpt_destroy(struct excerpt *e)
{
	g_array_unref(e->needed);
	g_array_unref(e->due_notes);
	g_hash_table_unref(e->object_notes);
	g_array_unref(e->preamble);
	g_string_chunk_free(e->texts);
	for (u32 type = 0; type < NR_RECORD_TYPES; type++) {
		g_clear_pointer(&e->definitions[type].numbers, g_array_unref);
		g_clear_pointer(&e->definitions[type].bodies, g_array_unref);
	}
	g_free(e);
}

struct sink *excerpt_sink(struct excerpt *e)
{
	return &e->sink;
}

void excerpt_set_output(struct excerpt *e, struct sink *out)
{
	e->out = out;
}

u64 excerpt_dictionary_size(const struct excerpt *e)
{
	return e->size;
}

u32 excerpt_nr_resources(const struct excerpt *e)
{
	return e->definitions[RECORD_RESOURCE].bodies->len;
}
