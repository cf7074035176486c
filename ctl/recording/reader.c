// SPDX-License-Identifier: GPL-2.0
/* Checks and decodes a recording chunk by chunk, within a memory limit. */
#include "recording/reader.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "recording/chunk.h"
#include "recording/codec.h"

/* About what a profile takes to hold a record, and each byte of its text. */
#define RECORD_MEMORY 192
#define TEXT_MEMORY 4

struct reader {
	int fd;
	const char *name;
	struct sink *sink;
	struct decoder decoder;
	GByteArray *stored;
	GByteArray *raw;
	u64 offset; /* Of the chunk being read. */
	u64 time_ns;
	u64 memory;
	u64 max_memory;
};

enum progress {
	PROGRESS_MORE,
	PROGRESS_CUT,
	PROGRESS_DAMAGED,
	PROGRESS_FAILED, /* With an error. */
};

static u64 usable_memory(void)
{
	u64 bytes = (u64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	struct rlimit limit;

	if (!getrlimit(RLIMIT_AS, &limit))
		bytes = MIN(bytes, limit.rlim_cur);
	if (!getrlimit(RLIMIT_DATA, &limit))
		bytes = MIN(bytes, limit.rlim_cur);
	return bytes / 2;
}

static enum progress read_bytes(struct reader *r, void *buffer, size_t size,
				GError **err)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = TEMP_FAILURE_RETRY(
			read(r->fd, (char *)buffer + done, size - done));

		if (!got)
			return PROGRESS_CUT;
		if (got < 0) {
			fail(err, "cannot read %s: %m", r->name);
			return PROGRESS_FAILED;
		}
		done += got;
	}
	return PROGRESS_MORE;
}

static bool read_file_header(struct reader *r, GError **err)
{
	struct file_header header = {};
	enum progress progress = read_bytes(r, &header, sizeof(header), err);
	size_t known = sizeof(header.magic);

	if (progress == PROGRESS_FAILED)
		return false;
	if (progress == PROGRESS_CUT)
		known = strnlen(header.magic, known);
	if (!known)
		return fail(err, "%s is not a recording: it is empty", r->name);
	if (memcmp(header.magic, RECORDING_MAGIC, known) != 0)
		return fail(err, "%s is not a recording of sampctl", r->name);
	if (progress == PROGRESS_CUT)
		return fail(err, "%s is cut short inside its header", r->name);
	if (le32toh(header.version) > RECORDING_VERSION)
		return fail(err,
			    "%s is a recording of version %u, newer than this sampctl reads (%d): upgrade sampctl",
			    r->name, le32toh(header.version), RECORDING_VERSION);
	if (!file_header_intact(&header))
		return fail(err, "%s has a damaged header", r->name);
	r->offset = sizeof(header);
	return true;
}

static enum progress refuse_expansion(const struct reader *r, GError **err)
{
	fail(err,
	     "%s is refused: the chunk at byte %" PRIu64
	     " would expand past the limit of %d MiB, or of %d times its size, or of a record for each byte",
	     r->name, r->offset, CHUNK_MAX_RAW >> 20, CHUNK_MAX_RATIO);
	return PROGRESS_FAILED;
}

static enum progress replay_chunk(struct reader *r, GError **err)
{
	struct record record;

	r->decoder.at = r->raw->data;
	r->decoder.end = r->raw->data + r->raw->len;
	for (u32 count = 0; r->decoder.at < r->decoder.end; count++) {
		enum decoded decoded = record_decode(&r->decoder, &record);

		if (count == r->stored->len)
			return refuse_expansion(r, err);
		if (decoded == DECODED_INVALID)
			return PROGRESS_DAMAGED;
		if (decoded == DECODED_UNKNOWN)
			continue;

		r->memory += RECORD_MEMORY;
		if (record.type == RECORD_STRING)
			r->memory += TEXT_MEMORY * strlen(record.string.text);
		if (r->memory > r->max_memory) {
			fail(err,
			     "%s is too large: it would take over %" PRIu64
			     " MiB, half of the memory that sampctl may use here",
			     r->name, r->max_memory >> 20);
			return PROGRESS_FAILED;
		}
		if (record.type == RECORD_CLOCK)
			r->time_ns = record.clock.time_ns;
		sink_put(r->sink, &record);
	}
	return PROGRESS_MORE;
}

static enum progress read_chunk(struct reader *r, GError **err)
{
	struct chunk_header header;
	enum progress progress = read_bytes(r, &header, sizeof(header), err);

	if (progress != PROGRESS_MORE)
		return progress;
	if (!chunk_header_intact(&header) || !header.raw_size)
		return PROGRESS_DAMAGED;
	if (!chunk_within_limits(&header))
		return refuse_expansion(r, err);

	g_byte_array_set_size(r->stored, le32toh(header.stored_size));
	progress = read_bytes(r, r->stored->data, r->stored->len, err);
	if (progress != PROGRESS_MORE)
		return progress;
	if (!chunk_unpack(&header, r->stored->data, r->raw))
		return PROGRESS_DAMAGED;

	progress = replay_chunk(r, err);
	if (progress == PROGRESS_MORE)
		r->offset += sizeof(header) + r->stored->len;
	return progress;
}

static bool read_chunks(struct reader *r, enum ending *ending, GError **err)
{
	enum progress progress = PROGRESS_MORE;
	const char *problem;

	while (progress == PROGRESS_MORE && !r->decoder.counts[RECORD_END])
		progress = read_chunk(r, err);
	*ending = ENDING_WHOLE;
	if (progress == PROGRESS_MORE || progress == PROGRESS_FAILED)
		return progress == PROGRESS_MORE;

	*ending = progress == PROGRESS_CUT ? ENDING_CUT : ENDING_DAMAGED;
	problem = progress == PROGRESS_CUT ? "is cut short" :
					     "has a damaged chunk";
	if (!r->decoder.counts[RECORD_SESSION])
		return fail(err, "%s %s before anything was recorded", r->name,
			    problem);
	warning("%s %s at byte %" PRIu64 ": using the %.1f s before that",
		r->name, problem, r->offset, (double)r->time_ns / NSEC_PER_SEC);
	return true;
}

bool recording_read_fd(int fd, const char *name, struct sink *sink,
		       enum ending *ending, GError **err)
{
	g_autoptr(GByteArray) stored = g_byte_array_new();
	g_autoptr(GByteArray) raw = g_byte_array_new();
	struct reader reader = {
		.fd = fd,
		.name = name,
		.sink = sink,
		.stored = stored,
		.raw = raw,
		.max_memory = usable_memory(),
	};

	return read_file_header(&reader, err) &&
	       read_chunks(&reader, ending, err);
}

bool recording_read(const char *path, struct sink *sink, enum ending *ending,
		    GError **err)
{
	bool ok;
	int fd;

	if (!strcmp(path, "-"))
		return recording_read_fd(STDIN_FILENO, "standard input", sink,
					 ending, err);

	fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0 && errno == ENOENT)
		return fail(err,
			    "cannot open %s: %m; 'sampctl start' makes a recording",
			    path);
	if (fd < 0 && errno == EACCES)
		return fail(err,
			    "cannot open %s: %m; a recording is private to the user who made it",
			    path);
	if (fd < 0)
		return fail(err, "cannot open %s: %m", path);
	ok = recording_read_fd(fd, path, sink, ending, err);
	close(fd);
	return ok;
}
