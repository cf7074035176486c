// SPDX-License-Identifier: GPL-2.0
/* Numbers each text, frame and call when it is first needed. */
#include "export/html/tables.h"

#include "export/gzip.h"
#include "export/protobuf.h"

/* A line of a function. Frames that differ only in their addresses are one. */
struct page_frame {
	u32 name;
	u32 kernel;
	u32 file;
	u32 line;
	u32 source;
};

/* A frame, as called from a path of other frames. */
struct page_call {
	u32 caller;
	u32 frame;
};

struct page_leaf {
	struct joined_stack key;
	u32 call;
};

struct page_tables {
	const struct profile *profile;
	json_t *texts;
	GHashTable *text_ids;
	GHashTable *frame_ids; /* By the profile's struct frame. */
	struct intern *frames;
	struct intern *calls;
	struct intern *leaves;
};

u32 page_text(struct page_tables *t, const char *text)
{
	u32 next = json_array_size(t->texts);
	void *id;

	if (g_hash_table_lookup_extended(t->text_ids, text, NULL, &id))
		return GPOINTER_TO_UINT(id);
	g_hash_table_insert(t->text_ids, g_strdup(text), GUINT_TO_POINTER(next));
	json_array_append_new(t->texts, json_string(text));
	return next;
}

u32 page_take_text(struct page_tables *t, char *text)
{
	u32 id = page_text(t, text);

	g_free(text);
	return id;
}

static u32 frame_id(struct page_tables *t, const struct frame *frame)
{
	u32 id = GPOINTER_TO_UINT(g_hash_table_lookup(t->frame_ids, frame));
	struct page_frame key = { .kernel = frame->kernel, .line = frame->line };

	if (id)
		return id;
	key.name = page_text(t, frame->name);
	key.file = page_text(t, frame->file);
	key.source = page_text(t, frame->source);
	id = intern_add(t->frames, &key);
	g_hash_table_insert(t->frame_ids, (void *)frame, GUINT_TO_POINTER(id));
	return id;
}

u32 page_call(struct page_tables *t, const struct joined_stack *joined)
{
	struct page_leaf *leaf = intern_entry(t->leaves, joined);
	g_autoptr(GPtrArray) frames = NULL;

	if (leaf->call)
		return leaf->call;
	frames = g_ptr_array_new();
	joined_stack_frames(t->profile, joined, frames);
	for (u32 i = 0; i < frames->len; i++) {
		struct page_call call = { leaf->call,
					  frame_id(t, frames->pdata[i]) };

		leaf->call = intern_add(t->calls, &call);
	}
	return leaf->call;
}

void page_put_row(GString *table, const u64 *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		pb_varint(table, numbers[i]);
}

void page_put_table(json_t *data, const char *key, const GString *table)
{
	g_autoptr(GString) packed = gzip_of(table->str, table->len);
	g_autofree char *text = g_base64_encode((u8 *)packed->str, packed->len);

	json_object_set_new(data, key, json_string(text));
}

void page_tables_put(struct page_tables *t, json_t *data)
{
	g_autoptr(GString) frames = g_string_new(NULL);
	g_autoptr(GString) calls = g_string_new(NULL);

	for (u32 id = 0; id <= intern_count(t->frames); id++) {
		const struct page_frame *f = intern_at(t->frames, id);

		page_row(frames, f->name, f->kernel, f->file, f->line, f->source);
	}
	for (u32 id = 0; id <= intern_count(t->calls); id++) {
		const struct page_call *call = intern_at(t->calls, id);

		page_row(calls, call->caller, call->frame);
	}
	json_object_set(data, "texts", t->texts);
	page_put_table(data, "frames", frames);
	page_put_table(data, "calls", calls);
}

struct page_tables *page_tables_create(const struct profile *profile)
{
	struct page_tables *t = g_new0(struct page_tables, 1);

	t->profile = profile;
	t->texts = json_array();
	t->text_ids =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	t->frame_ids = g_hash_table_new(NULL, NULL);
	t->frames = intern_create(sizeof(struct page_frame), 0);
	t->calls = intern_create(sizeof(struct page_call), 0);
	t->leaves = intern_create_for(struct page_leaf);
	page_text(t, "");
	return t;
}

void page_tables_destroy(struct page_tables *t)
{
	intern_destroy(t->leaves);
	intern_destroy(t->calls);
	intern_destroy(t->frames);
	g_hash_table_unref(t->frame_ids);
	g_hash_table_unref(t->text_ids);
	json_decref(t->texts);
	g_free(t);
}
