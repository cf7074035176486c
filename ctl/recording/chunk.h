/* SPDX-License-Identifier: GPL-2.0 */
/* The container of a recording, as docs/recording.md describes it. */
#ifndef SAMPCTL_RECORDING_CHUNK_H
#define SAMPCTL_RECORDING_CHUNK_H

#include <glib.h>

#include "util/types.h"

#define RECORDING_MAGIC "SAMPCTL\n"
#define RECORDING_VERSION 1

/* Numbers in both headers are little-endian. */
struct file_header {
	char magic[8];
	u32 version;
	u32 header_crc;
};

struct chunk_header {
	u32 stored_size;
	u32 raw_size;
	u32 stored_crc;
	u32 header_crc; /* Tells a damaged size from a file that was cut. */
};

#define CHUNK_MAX_RAW (1 << 20)
#define CHUNK_MAX_STORED (2 << 20)

/*
 * So that a small file cannot take much memory to read, a chunk expands at most
 * this much, and stores at least a byte for each record. A chunk that would
 * compress better is padded.
 */
#define CHUNK_MAX_RATIO 64

void file_header_init(struct file_header *header, u32 version);
bool file_header_intact(const struct file_header *header);

/* Appends the chunk, with its header, that stores @raw. */
void chunk_pack(GByteArray *out, const GByteArray *raw, u32 nr_records);

bool chunk_header_intact(const struct chunk_header *header);
bool chunk_within_limits(const struct chunk_header *header);
/* False if @stored is not what the header promised. */
bool chunk_unpack(const struct chunk_header *header, const u8 *stored,
		  GByteArray *raw);

#endif
