/* SPDX-License-Identifier: GPL-2.0 */
/* Reads through untrusted little-endian bytes. Past their end, all reads as 0. */
#ifndef SAMPCTL_ELF_CURSOR_H
#define SAMPCTL_ELF_CURSOR_H

#include <gelf.h>
#include <glib.h>

#include "util/types.h"

struct cursor {
	const u8 *at;
	const u8 *end;
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
	const u8 *at = bytes ?: "";

	return (struct cursor){ at, at + (bytes ? size : 0) };
}

/* @data may be NULL. */
static inline struct cursor cursor_of(const Elf_Data *data)
{
	return data ? cursor_over(data->d_buf, data->d_size) :
		      cursor_over(NULL, 0);
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return cursor->end - cursor->at;
}

/* Moves past @size bytes, or as many as there are, and returns them. */
static inline struct cursor cursor_take(struct cursor *cursor, u64 size)
{
	const u8 *start = cursor->at;

	cursor->at += MIN(size, cursor_left(cursor));
	return (struct cursor){ start, cursor->at };
}

static inline struct cursor cursor_slice(struct cursor whole, u64 offset, u64 size)
{
	cursor_take(&whole, offset);
	return cursor_take(&whole, size);
}

/* @size is at most 8. */
static inline u64 cursor_number(struct cursor *cursor, size_t size)
{
	struct cursor bytes = cursor_take(cursor, size);
	u64 value = 0;

	if (cursor_left(&bytes) == size)
		memcpy(&value, bytes.at, size);
	return value;
}

static inline u64 cursor_number_at(struct cursor whole, u64 offset, size_t size)
{
	cursor_take(&whole, offset);
	return cursor_number(&whole, size);
}

static inline u64 cursor_leb128(struct cursor *cursor)
{
	u64 value = 0;

	for (u32 shift = 0; cursor->at < cursor->end; shift += 7) {
		u8 byte = *cursor->at++;

		if (shift < 64)
			value |= (u64)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			break;
	}
	return value;
}

#endif
