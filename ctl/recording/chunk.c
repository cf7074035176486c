// SPDX-License-Identifier: GPL-2.0
/* Compresses chunks with zstd, and guards them with CRC-32. */
#include "recording/chunk.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

/* Chunks are compressed while sampling, maybe on the target's CPU: be quick. */
#define COMPRESSION_LEVEL 1

static u32 checksum(const void *data, size_t size)
{
	return htole32(libdeflate_crc32(0, data, size));
}

void file_header_init(struct file_header *header, u32 version)
{
	memcpy(header->magic, RECORDING_MAGIC, sizeof(header->magic));
	header->version = htole32(version);
	header->header_crc =
		checksum(header, offsetof(struct file_header, header_crc));
}

bool file_header_intact(const struct file_header *header)
{
	return header->header_crc ==
	       checksum(header, offsetof(struct file_header, header_crc));
}

void chunk_pack(GByteArray *out, const GByteArray *raw, u32 nr_records)
{
	size_t least = MAX(raw->len / CHUNK_MAX_RATIO + 1, nr_records);
	size_t room = ZSTD_compressBound(raw->len);
	g_autofree u8 *stored = g_malloc(room);
	struct chunk_header header;
	size_t size;

	size = ZSTD_compress(stored, room, raw->data, raw->len,
			     COMPRESSION_LEVEL);
	/* The buffer is big enough, so memory ran out. Abort, as GLib does. */
	if (ZSTD_isError(size))
		g_error("cannot compress: %s", ZSTD_getErrorName(size));
	if (size < least) {
		memset(stored + size, 0, least - size);
		size = least;
	}

	header.stored_size = htole32(size);
	header.raw_size = htole32(raw->len);
	header.stored_crc = checksum(stored, size);
	header.header_crc =
		checksum(&header, offsetof(struct chunk_header, header_crc));
	g_byte_array_append(out, (const u8 *)&header, sizeof(header));
	g_byte_array_append(out, stored, size);
}

bool chunk_header_intact(const struct chunk_header *header)
{
	return header->header_crc ==
	       checksum(header, offsetof(struct chunk_header, header_crc));
}

bool chunk_within_limits(const struct chunk_header *header)
{
	u32 stored = le32toh(header->stored_size);
	u32 raw = le32toh(header->raw_size);

	return stored <= CHUNK_MAX_STORED && raw <= CHUNK_MAX_RAW &&
	       raw <= stored * CHUNK_MAX_RATIO;
}

bool chunk_unpack(const struct chunk_header *header, const u8 *stored,
		  GByteArray *raw)
{
	size_t size = le32toh(header->stored_size);

	if (header->stored_crc != checksum(stored, size))
		return false;
	size = ZSTD_findFrameCompressedSize(stored, size);
	if (ZSTD_isError(size))
		return false;
	g_byte_array_set_size(raw, le32toh(header->raw_size));
	return ZSTD_decompress(raw->data, raw->len, stored, size) == raw->len;
}
