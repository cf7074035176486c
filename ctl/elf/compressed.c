// SPDX-License-Identifier: GPL-2.0
/*
 * libelf can only decompress a whole section, takes twice as long as libdeflate
 * for it, and knows zstd only from 0.189. libdeflate cannot stop part of the
 * way, so the start of a section is left to zlib.
 */
#include "elf/compressed.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* The size that a section claims may be false. */
#define MAX_PREFAULT (16 << 20)

struct compressed_section {
	GElf_Chdr header;
	/* Both are kept up to date: which one libdw reads depends on its version. */
	Elf_Data *data;
	Elf_Data *raw;
	u8 *packed;
	size_t packed_size;
	u64 done; /* How many bytes are decompressed. */
	z_stream stream;
};

struct compressed_section *compressed_section_create(struct elf_file *file,
						     Elf_Scn *section)
{
	size_t skip = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	g_autofree struct compressed_section *s =
		g_new0(struct compressed_section, 1);
	GElf_Shdr shdr;
	void *plain;

	if (!gelf_getshdr(section, &shdr) || !(shdr.sh_flags & SHF_COMPRESSED))
		return NULL;
	s->data = elf_getdata(section, NULL);
	s->raw = elf_rawdata(section, NULL);
	if (!s->data || !s->raw || !gelf_getchdr(section, &s->header) ||
	    s->header.ch_size > MAX_ELF_LOAD)
		return NULL;
	plain = g_try_malloc(s->header.ch_size + 1);
	file->inflated = g_slist_prepend(file->inflated, plain);
	shdr.sh_size = s->header.ch_size;
	shdr.sh_flags &= ~SHF_COMPRESSED;
	if (!plain || !gelf_update_shdr(section, &shdr))
		return NULL;

	s->packed = (u8 *)s->raw->d_buf + skip;
	s->packed_size = s->raw->d_size - skip;
	s->data->d_buf = s->raw->d_buf = plain;
	s->data->d_size = s->raw->d_size = 0;
	s->data->d_type = s->raw->d_type = ELF_T_BYTE;
	return g_steal_pointer(&s);
}

void compressed_section_destroy(struct compressed_section *s)
{
	inflateEnd(&s->stream);
	g_free(s);
}

/* One call costs less than a fault for each page that is about to be written. */
static void prefault(const struct compressed_section *s, u64 size)
{
	u8 *start = (u8 *)s->data->d_buf + s->done;
	size_t slack = (uintptr_t)start % getpagesize();

	madvise(start - slack, slack + MIN(size - s->done, MAX_PREFAULT),
		MADV_POPULATE_WRITE);
}

static bool decompress_all(struct compressed_section *s)
{
	struct libdeflate_decompressor *zlib;
	bool done;

	s->done = s->header.ch_size;
	if (s->header.ch_type == ELFCOMPRESS_ZSTD)
		return ZSTD_decompress(s->data->d_buf, s->done, s->packed,
				       s->packed_size) == s->done;
	zlib = libdeflate_alloc_decompressor();
	done = zlib && s->header.ch_type == ELFCOMPRESS_ZLIB &&
	       libdeflate_zlib_decompress(zlib, s->packed, s->packed_size,
					  s->data->d_buf, s->done,
					  NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(zlib);
	return done;
}

static bool decompress_up_to(struct compressed_section *s, u64 size)
{
	z_stream *stream = &s->stream;

	if (!s->done) {
		stream->next_in = s->packed;
		stream->avail_in = s->packed_size;
		stream->next_out = s->data->d_buf;
		/* The checksum is of the whole, so it could never be compared. */
		if (inflateInit(stream) != Z_OK ||
		    inflateValidate(stream, false) != Z_OK)
			return false;
	}
	stream->avail_out = size - s->done;
	s->done = size;
	return inflate(stream, Z_NO_FLUSH) == Z_OK && !stream->avail_out;
}

static bool decompress(struct compressed_section *s, u64 size)
{
	prefault(s, size);
	/* libdeflate does it all in the instructions that zlib takes for three quarters. */
	if (s->header.ch_type != ELFCOMPRESS_ZLIB || size == s->header.ch_size ||
	    size - s->done > s->header.ch_size / 4 * 3)
		return decompress_all(s);
	return decompress_up_to(s, size);
}

bool compressed_section_extend(struct compressed_section *s, u64 size)
{
	size = MIN(size, s->header.ch_size);
	if (size > s->done && !decompress(s, size))
		return false;
	s->data->d_size = s->raw->d_size = MAX(size, s->raw->d_size);
	return true;
}

const Elf_Data *compressed_section_data(const struct compressed_section *s)
{
	return s->raw;
}

bool decompress_section(struct elf_file *file, Elf_Scn *section)
{
	struct compressed_section *s __destroy(compressed_section) = NULL;
	GElf_Shdr shdr;

	if (!gelf_getshdr(section, &shdr) || !(shdr.sh_flags & SHF_COMPRESSED))
		return true;
	s = compressed_section_create(file, section);
	return s && compressed_section_extend(s, UINT64_MAX);
}
