// SPDX-License-Identifier: GPL-2.0
/* Interns strings, objects, frames, stacks and values, and emits their records. */
#include "recording/dictionary.h"

#include "util/intern.h"

#define RECENT_BITS 13

struct recent_stack {
	u64 key;
	u32 id;
};

struct dictionary {
	struct sink *sink;
	GPtrArray *texts;
	GHashTable *strings; /* Text to number; @texts owns the keys. */
	struct intern *objects;
	struct intern *frames;
	struct intern *stacks;
	struct intern *arguments;
	struct intern *values;
	struct intern *notes;
	/* A cache: each frame of each capture is looked up, and most repeat. */
	struct recent_stack recent[1 << RECENT_BITS];
};

struct dictionary *dictionary_create(struct sink *sink)
{
	struct dictionary *dict = g_new0(struct dictionary, 1);

	dict->sink = sink;
	dict->texts = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(dict->texts, g_strdup(""));
	dict->strings = g_hash_table_new(g_str_hash, g_str_equal);
	dict->objects = intern_create(sizeof(struct object_record), 0);
	dict->frames = intern_create(sizeof(struct frame_record), 0);
	dict->stacks = intern_create(sizeof(struct stack_record), 0);
	dict->arguments = intern_create(sizeof(struct argument_record), 0);
	dict->values = intern_create(sizeof(struct values_record), 0);
	dict->notes = intern_create(sizeof(struct note_record), 0);
	return dict;
}

void dictionary_destroy(struct dictionary *dict)
{
	intern_destroy(dict->notes);
	intern_destroy(dict->values);
	intern_destroy(dict->arguments);
	intern_destroy(dict->stacks);
	intern_destroy(dict->frames);
	intern_destroy(dict->objects);
	g_hash_table_destroy(dict->strings);
	g_ptr_array_unref(dict->texts);
	g_free(dict);
}

u32 dictionary_string(struct dictionary *dict, const char *text)
{
	struct record record = { .type = RECORD_STRING, .string.text = text };
	char *copy;
	u32 id;

	if (!text || !*text)
		return 0;
	id = GPOINTER_TO_UINT(g_hash_table_lookup(dict->strings, text));
	if (id)
		return id;

	id = dict->texts->len;
	copy = g_strdup(text);
	g_ptr_array_add(dict->texts, copy);
	g_hash_table_insert(dict->strings, copy, GUINT_TO_POINTER(id));
	sink_put(dict->sink, &record);
	return id;
}

static u32 number(struct dictionary *dict, struct intern *table,
		  const void *key, const struct record *record)
{
	u32 known = intern_count(table);
	u32 id = intern_add(table, key);

	if (id > known)
		sink_put(dict->sink, record);
	return id;
}

u32 dictionary_object(struct dictionary *dict, const struct object_record *obj)
{
	struct record record = { .type = RECORD_OBJECT, .object = *obj };

	return number(dict, dict->objects, obj, &record);
}

u32 dictionary_frame(struct dictionary *dict, const struct frame_record *frame)
{
	struct record record = { .type = RECORD_FRAME, .frame = *frame };

	return number(dict, dict->frames, frame, &record);
}

G_GNUC_NO_INLINE
static u32 number_stack(struct dictionary *dict, u32 caller, u32 frame)
{
	struct record record = { .type = RECORD_STACK,
				 .stack = { caller, frame } };
	u64 key = (u64)caller << 32 | frame;
	u32 id = number(dict, dict->stacks, &record.stack, &record);

	dict->recent[hash_bits(key, RECENT_BITS)] =
		(struct recent_stack){ key, id };
	return id;
}

static u32 find_recent(const struct dictionary *dict, u32 caller, u32 frame)
{
	u64 key = (u64)caller << 32 | frame;
	const struct recent_stack *recent =
		&dict->recent[hash_bits(key, RECENT_BITS)];

	return recent->key == key ? recent->id : 0;
}

u32 dictionary_stack(struct dictionary *dict, u32 caller, u32 frame)
{
	return find_recent(dict, caller, frame) ?:
		       number_stack(dict, caller, frame);
}

u32 dictionary_find_stack(const struct dictionary *dict, u32 caller, u32 frame)
{
	return find_recent(dict, caller, frame) ?:
						  intern_find(dict->stacks,
							      &(struct stack_record){ caller, frame });
}

u32 dictionary_argument(struct dictionary *dict,
			const struct argument_record *argument)
{
	struct record record = { .type = RECORD_ARGUMENT, .argument = *argument };

	return number(dict, dict->arguments, argument, &record);
}

u32 dictionary_values(struct dictionary *dict, const struct values_record *values)
{
	struct record record = { .type = RECORD_VALUES, .values = *values };

	return number(dict, dict->values, values, &record);
}

void dictionary_note(struct dictionary *dict, u32 object, const char *fmt, ...)
{
	struct record record = { .type = RECORD_NOTE, .note.object = object };
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, fmt);
	text = g_strdup_vprintf(fmt, args);
	va_end(args);
	record.note.text = dictionary_string(dict, text);
	number(dict, dict->notes, &record.note, &record);
}

const char *dictionary_text(const struct dictionary *dict, u32 string)
{
	return dict->texts->pdata[string];
}

const struct object_record *dictionary_object_at(const struct dictionary *dict,
						 u32 object)
{
	return intern_at(dict->objects, object);
}

const struct frame_record *dictionary_frame_at(const struct dictionary *dict,
					       u32 frame)
{
	return intern_at(dict->frames, frame);
}

const struct stack_record *dictionary_stack_at(const struct dictionary *dict,
					       u32 stack)
{
	return intern_at(dict->stacks, stack);
}
