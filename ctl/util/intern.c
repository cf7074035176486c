// SPDX-License-Identifier: GPL-2.0
/* Keeps interned entries in blocks that never move, indexed by a GHashTable. */
#include "util/intern.h"

#include <string.h>

#define MAX_BLOCK_SLOTS 1024

/* GLib gives a hash function no context, so each key comes with its size. */
struct slot {
	const void *key;
	u32 size;
	u32 id;
	u64 entry[];
};

struct intern {
	GHashTable *index;
	GPtrArray *slots;
	GPtrArray *blocks; /* The memory that holds the slots. */
	char *spare; /* Room for @nr_spare more, in the last block. */
	u32 nr_spare;
	u32 key_size;
	u32 entry_size;
};

static guint slot_hash(gconstpointer ptr)
{
	const struct slot *slot = ptr;
	u64 hash = 0;

	for (u32 at = 0; at < slot->size; at += sizeof(u32)) {
		u32 word;

		memcpy(&word, (const char *)slot->key + at, sizeof(word));
		hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
		hash ^= hash >> 32;
	}
	return (guint)hash;
}

static gboolean slot_equal(gconstpointer a, gconstpointer b)
{
	const struct slot *x = a, *y = b;

	return !memcmp(x->key, y->key, x->size);
}

static struct slot *slot_append(struct intern *table)
{
	size_t size = sizeof(struct slot) + (table->entry_size + sizeof(u64) - 1) /
						    sizeof(u64) * sizeof(u64);
	struct slot *slot;

	if (!table->nr_spare) {
		table->nr_spare = CLAMP(table->slots->len, 1, MAX_BLOCK_SLOTS);
		table->spare = g_malloc0_n(table->nr_spare, size);
		g_ptr_array_add(table->blocks, table->spare);
	}
	slot = (struct slot *)table->spare;
	table->spare += size;
	table->nr_spare--;
	slot->key = slot->entry;
	slot->size = table->key_size;
	slot->id = table->slots->len;
	g_ptr_array_add(table->slots, slot);
	return slot;
}

struct intern *intern_create(size_t key_size, size_t entry_size)
{
	struct intern *table = g_new0(struct intern, 1);

	table->index = g_hash_table_new(slot_hash, slot_equal);
	table->slots = g_ptr_array_new();
	table->blocks = g_ptr_array_new_with_free_func(g_free);
	table->key_size = key_size;
	table->entry_size = MAX(key_size, entry_size);
	slot_append(table);
	return table;
}

void intern_destroy(struct intern *table)
{
	g_hash_table_destroy(table->index);
	g_ptr_array_unref(table->blocks);
	g_ptr_array_unref(table->slots);
	g_free(table);
}

u32 intern_find(const struct intern *table, const void *key)
{
	struct slot probe = { .key = key, .size = table->key_size };
	const struct slot *slot = g_hash_table_lookup(table->index, &probe);

	return slot ? slot->id : 0;
}

u32 intern_add(struct intern *table, const void *key)
{
	u32 id = intern_find(table, key);
	struct slot *slot;

	if (id)
		return id;
	slot = slot_append(table);
	memcpy(slot->entry, key, table->key_size);
	g_hash_table_add(table->index, slot);
	return slot->id;
}

u32 intern_count(const struct intern *table)
{
	return table->slots->len - 1;
}

void *intern_at(const struct intern *table, u32 id)
{
	return ((struct slot *)table->slots->pdata[id])->entry;
}

GPtrArray *intern_sorted(const struct intern *table, GCompareFunc compare)
{
	GPtrArray *entries = g_ptr_array_sized_new(intern_count(table));

	for (u32 id = 1; id <= intern_count(table); id++)
		g_ptr_array_add(entries, intern_at(table, id));
	g_ptr_array_sort(entries, compare);
	return entries;
}
