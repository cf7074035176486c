// SPDX-License-Identifier: GPL-2.0
/* Encodes and checks the fields of each record as its schema lists them. */
#include "recording/codec.h"

#include <string.h>

#include "recording/schema.h"

#define VARINT_MAX 10

static size_t varint_store(u8 *bytes, u64 value)
{
	size_t size = 0;

	for (; value >= 0x80; value >>= 7)
		bytes[size++] = (u8)(value | 0x80);
	bytes[size++] = (u8)value;
	return size;
}

static bool varint_load(const u8 **at, const u8 *end, u64 *value)
{
	/* Most numbers are small. */
	if (*at < end && **at < 0x80) {
		*value = *(*at)++;
		return true;
	}
	*value = 0;
	for (int shift = 0; shift < 64 && *at < end; shift += 7) {
		u8 byte = *(*at)++;

		*value |= (u64)(byte & 0x7f) << shift;
		if (!(byte & 0x80))
			return true;
	}
	return false;
}

static size_t field_encode(u8 *bytes, const struct field *field,
			   const struct record *record)
{
	const void *member = (const char *)record + field->offset;
	const char *text;
	size_t size;
	u64 value;

	if (field->kind == FIELD_TEXT) {
		text = *(const char *const *)member ?: "";
		size = strnlen(text, RECORDING_MAX_TEXT);
		memcpy(bytes, text, size);
		bytes[size] = '\0';
		return size + 1;
	}
	value = field->size == sizeof(u32) ? *(const u32 *)member :
					     *(const u64 *)member;
	if (field->kind == FIELD_SIGNED_TIME)
		value = (value << 1) ^ -(value >> 63);
	return varint_store(bytes, value);
}

void record_encode(GByteArray *out, const struct record *record)
{
	const struct schema *schema = &schemas[record->type];
	/* No record has more than two texts. */
	u8 bytes[2 * RECORDING_MAX_TEXT + (2 + SCHEMA_MAX_FIELDS) * VARINT_MAX];
	u8 head[2 * VARINT_MAX], *body = bytes + sizeof(head);
	size_t size = 0, kept = 0, head_size;

	for (size_t i = 0; i < schema->nr_fields; i++) {
		size_t start = size;

		size += field_encode(body + size, &schema->fields[i], record);
		/* Trailing zeros and empty texts are left out. */
		if (body[start])
			kept = size;
	}
	head_size = varint_store(head, record->type);
	head_size += varint_store(head + head_size, kept);
	memcpy(body - head_size, head, head_size);
	g_byte_array_append(out, body - head_size, head_size + kept);
}

static bool text_decode(const u8 **at, const u8 *end, const char **text)
{
	const u8 *nul;

	*text = "";
	if (*at == end)
		return true;
	nul = memchr(*at, 0, MIN(end - *at, RECORDING_MAX_TEXT + 1));
	if (!nul)
		return false;
	*text = (const char *)*at;
	*at = nul + 1;
	return true;
}

static bool field_accept(const struct field *field, const u32 *counts, u64 *value)
{
	u64 raw = *value;

	if (!raw)
		return field->kind != FIELD_REQUIRED;
	switch (field->kind) {
	case FIELD_REFERENCE:
	case FIELD_REQUIRED:
		return raw <= counts[field->limit];
	case FIELD_OPEN_ENUM:
		*value = raw <= field->limit ? raw : 0;
		return true;
	case FIELD_SIGNED_TIME:
		*value = (raw >> 1) ^ -(raw & 1);
		return raw >> 1 <= RECORDING_MAX_TIME;
	default:
		return raw <= field->limit;
	}
}

static bool fields_decode(const u8 *at, const u8 *end, const u32 *counts,
			  struct record *record)
{
	const struct schema *schema = &schemas[record->type];

	for (size_t i = 0; i < schema->nr_fields; i++) {
		const struct field *field = &schema->fields[i];
		void *member = (char *)record + field->offset;
		u64 value = 0;

		if (field->kind == FIELD_TEXT) {
			if (!text_decode(&at, end, member))
				return false;
			continue;
		}
		if (at < end && !varint_load(&at, end, &value))
			return false;
		if (!field_accept(field, counts, &value))
			return false;
		if (field->size == sizeof(u32))
			*(u32 *)member = (u32)value;
		else
			*(u64 *)member = value;
	}
	return true;
}

enum decoded record_decode(struct decoder *decoder, struct record *record)
{
	u32 *counts = decoder->counts;
	const u8 *body;
	u64 type, size;

	if (!varint_load(&decoder->at, decoder->end, &type) ||
	    !varint_load(&decoder->at, decoder->end, &size) ||
	    size > (u64)(decoder->end - decoder->at))
		return DECODED_INVALID;
	body = decoder->at;
	decoder->at += size;
	if (!type || type >= NR_RECORD_TYPES)
		return DECODED_UNKNOWN;

	/* One session record opens the stream, and the end record closes it. */
	if ((type == RECORD_SESSION) == !!counts[RECORD_SESSION] ||
	    counts[RECORD_END])
		return DECODED_INVALID;
	record->type = type;
	if (!fields_decode(body, body + size, counts, record) ||
	    (type == RECORD_SESSION && !record->session.hz))
		return DECODED_INVALID;
	counts[type]++;
	return DECODED_RECORD;
}
