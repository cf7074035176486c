// SPDX-License-Identifier: GPL-2.0
/* Copies records into an array. Of a dictionary's, only strings point to more. */
#include "collect/held_sink.h"

static void put(struct sink *sink, const struct record *record)
{
	struct held_sink *held = container_of(sink, struct held_sink, sink);
	struct record copy;

	if (!held->records) {
		sink_put(held->out, record);
		return;
	}
	copy = *record;
	if (copy.type == RECORD_STRING)
		copy.string.text = g_strdup(copy.string.text);
	g_array_append_val(held->records, copy);
}

static void clear_record(void *data)
{
	struct record *record = data;

	if (record->type == RECORD_STRING)
		g_free((char *)record->string.text);
}

void held_sink_init(struct held_sink *held, struct sink *out)
{
	held->sink.put = put;
	held->out = out;
	held->records = g_array_new(FALSE, FALSE, sizeof(struct record));
	g_array_set_clear_func(held->records, clear_record);
}

void held_sink_deinit(struct held_sink *held)
{
	g_clear_pointer(&held->records, g_array_unref);
}

void held_sink_release(struct held_sink *held)
{
	for (u32 i = 0; i < held->records->len; i++)
		sink_put(held->out,
			 &g_array_index(held->records, struct record, i));
	held_sink_deinit(held);
}
