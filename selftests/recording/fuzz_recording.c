// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the input as a recording and prints every view of it. Checksums would
 * stop nearly all mutations, so the mutator works on the records inside.
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "export/export.h"
#include "recording/chunk.h"
#include "views/all_views.h"
#include "views/diff.h"
#include "views/snapshot.h"

size_t LLVMFuzzerMutate(u8 *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size,
			       unsigned int seed);
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static GByteArray *records_in(const u8 *data, size_t size)
{
	g_autoptr(GByteArray) raw = g_byte_array_sized_new(1);
	GByteArray *records = g_byte_array_new();
	size_t at = sizeof(struct file_header);
	struct chunk_header header;

	while (at + sizeof(header) <= size) {
		memcpy(&header, data + at, sizeof(header));
		at += sizeof(header);
		if (!header.raw_size || !chunk_within_limits(&header) ||
		    header.stored_size > size - at ||
		    !chunk_unpack(&header, data + at, raw))
			break;
		g_byte_array_append(records, raw->data, raw->len);
		at += header.stored_size;
	}
	return records;
}

size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size,
			       unsigned int seed)
{
	g_autoptr(GByteArray) records = records_in(data, size);
	g_autoptr(GByteArray) file = g_byte_array_new();
	size_t length = records->len;
	struct file_header header;

	if (seed % 8 == 0)
		return LLVMFuzzerMutate(data, size, max_size);

	g_byte_array_set_size(records, length + 64);
	g_byte_array_set_size(records, LLVMFuzzerMutate(records->data, length,
							records->len));
	file_header_init(&header, RECORDING_VERSION);
	g_byte_array_append(file, (const u8 *)&header, sizeof(header));
	chunk_pack(file, records, records->len / 4);
	size = MIN(file->len, max_size);
	memcpy(data, file->data, size);
	return size;
}

static void print_views(FILE *file, const struct profile *profile, size_t variant)
{
	struct filter filter = { .hide_idle = variant & 1,
				 .from_ns = variant & 2 ? 100 * NSEC_PER_MSEC :
							  0 };
	struct selection *sel __destroy(selection) =
		selection_create(profile, &filter);
	struct screen screen = { .file = file, .width = 60, .bounded = true };
	struct report report = {
		.table.format = variant % 3,
		.limit = 5,
		.function = "*",
		.reverse = variant & 4,
		.grain = variant & 8 ? BY_LINE : BY_FUNCTION,
	};
	struct export_job job = { file, sel, .critical = variant & 4 };

	report_init(&report, sel, &screen);
	for (size_t i = 0; all_views[i]; i++)
		all_views[i]->write(&report, NULL);
	view_diff(&report, (const struct selection *[]){ sel, sel }, ~0U);
	export_html(&job, NULL);
	export_svg(&job, NULL);
	export_pprof(&job, NULL);
	export_trace(&job, NULL);
	snapshot_print(file, profile, profile->end_tick / 2, false);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct profile *profile __destroy(profile) = NULL;
	int fd = memfd_create("recording", 0);

	/* Warnings go too; the sanitizers write to the descriptor. */
	if (fileno(stderr) == STDERR_FILENO)
		stderr = fopen("/dev/null", "w");
	g_assert(pwrite(fd, data, size, 0) == (ssize_t)size);
	profile = profile_load_fd(fd, "input", NULL);
	close(fd);
	if (profile)
		print_views(stderr, profile, size);
	return 0;
}
