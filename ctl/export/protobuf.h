/* SPDX-License-Identifier: GPL-2.0 */
/* Encodes the little of protocol buffers that pprof's format needs. */
#ifndef SAMPCTL_EXPORT_PROTOBUF_H
#define SAMPCTL_EXPORT_PROTOBUF_H

#include <glib.h>

#include "util/types.h"

/* The two wire types of protocol buffers that profile.proto uses. */
enum {
	PB_VARINT = 0,
	PB_BYTES = 2,
};

static inline void pb_varint(GString *msg, u64 value)
{
	for (; value >= 0x80; value >>= 7)
		g_string_append_c(msg, (char)(value | 0x80));
	g_string_append_c(msg, (char)value);
}

static inline void pb_number(GString *msg, u32 field, u64 value)
{
	pb_varint(msg, field << 3 | PB_VARINT);
	pb_varint(msg, value);
}

static inline void pb_bytes(GString *msg, u32 field, const char *bytes,
			    size_t size)
{
	pb_varint(msg, field << 3 | PB_BYTES);
	pb_varint(msg, size);
	g_string_append_len(msg, bytes, (gssize)size);
}

/* Adds a message or a packed array, and empties @inner for the next. */
static inline void pb_nest(GString *msg, u32 field, GString *inner)
{
	pb_bytes(msg, field, inner->str, inner->len);
	g_string_truncate(inner, 0);
}

#endif
