/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table that gives each distinct key a small number. */
#ifndef SAMPCTL_UTIL_INTERN_H
#define SAMPCTL_UTIL_INTERN_H

#include <glib.h>

#include "util/types.h"

/*
 * Numbers small structs from 1, in the order in which they are first seen. An
 * entry begins with its key, which is made of 32-bit or 64-bit fields and has
 * no padding. The rest of it starts as zeros and is the caller's to use.
 * Entries never move. Entry 0 is all zeros and has no key.
 */
struct intern;

/* An @entry_size of 0 means that an entry is only its key. */
struct intern *intern_create(size_t key_size, size_t entry_size);
void intern_destroy(struct intern *table);
DEFINE_DESTROY(intern)

/* For entries of @type, which has a first member named key. */
#define intern_create_for(type) \
	intern_create(sizeof(((type *)NULL)->key), sizeof(type))

u32 intern_add(struct intern *table, const void *key);
/* 0 if @key was never added. */
u32 intern_find(const struct intern *table, const void *key);
u32 intern_count(const struct intern *table);
void *intern_at(const struct intern *table, u32 id);

static inline void *intern_entry(struct intern *table, const void *key)
{
	return intern_at(table, intern_add(table, key));
}

/*
 * Returns the entries, which the table still owns, in order. @compare gets
 * pointers to the array's elements, as with g_ptr_array_sort().
 */
GPtrArray *intern_sorted(const struct intern *table, GCompareFunc compare);

#endif
