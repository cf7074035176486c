// SPDX-License-Identifier: GPL-2.0
/* One call of libdeflate, with the buffers that it needs. */
#include "export/gzip.h"

#include <libdeflate.h>

#define GZIP_LEVEL 6

GString *gzip_of(const char *bytes, size_t length)
{
	struct libdeflate_compressor *compressor =
		libdeflate_alloc_compressor(GZIP_LEVEL);
	GString *packed = g_string_new(NULL);
	size_t size;

	if (!compressor)
		g_error("out of memory");
	size = libdeflate_gzip_compress_bound(compressor, length);
	g_string_set_size(packed, size);
	size = libdeflate_gzip_compress(compressor, bytes, length, packed->str,
					size);
	libdeflate_free_compressor(compressor);
	return g_string_truncate(packed, size);
}
