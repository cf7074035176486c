// SPDX-License-Identifier: GPL-2.0
/* Gathers encoded records into chunks, and writes each chunk whole. */
#include "recording/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recording/chunk.h"
#include "recording/codec.h"
#include "recording/live_file.h"

/* Leaves room below CHUNK_MAX_RAW for the largest record. */
#define FLUSH_SIZE (CHUNK_MAX_RAW / 2)

struct writer {
	struct sink sink;
	char *name;
	char *old_path; /* Where an earlier file of that name goes. */
	char *temp_path; /* The file's name until its first chunk is stored. */
	int file; /* The recording, or the copy of a stream. */
	int stream; /* A pipe or a device, or -1. */
	GByteArray *raw;
	u32 nr_records;
	u64 size;
	u64 next_flush_ns;
	GError *error;
};

static bool write_all(int fd, const GByteArray *bytes)
{
	for (size_t done = 0; done < bytes->len;) {
		ssize_t written = TEMP_FAILURE_RETRY(
			write(fd, bytes->data + done, bytes->len - done));

		if (written < 0)
			return false;
		done += written;
	}
	return true;
}

static bool publish(struct writer *w)
{
	if (!live_file_publish(w->temp_path, w->name, w->old_path, &w->error))
		return false;
	g_clear_pointer(&w->temp_path, g_free);
	return true;
}

static bool fail_to_write(struct writer *w)
{
	return fail(&w->error, "cannot write the recording to %s: %m", w->name);
}

static bool store(struct writer *w, const GByteArray *bytes)
{
	/* A write past the end would hide a truncation behind a hole. */
	if (w->stream < 0 && lseek(w->file, 0, SEEK_END) < 0)
		return fail_to_write(w);
	if (!write_all(w->stream >= 0 ? w->stream : w->file, bytes))
		return fail_to_write(w);
	w->size += bytes->len;

	/* If the temporary copy cannot be written, drop it and keep streaming. */
	if (w->stream >= 0 && w->file >= 0 && !write_all(w->file, bytes)) {
		close(w->file);
		w->file = -1;
	}
	return !w->temp_path || publish(w);
}

static void flush(struct writer *w)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	struct file_header header;

	if (w->error || !w->nr_records)
		return;
	if (!w->size) {
		file_header_init(&header, RECORDING_VERSION);
		g_byte_array_append(bytes, (const u8 *)&header, sizeof(header));
	}
	chunk_pack(bytes, w->raw, w->nr_records);
	g_byte_array_set_size(w->raw, 0);
	w->nr_records = 0;
	store(w, bytes);
}

static void writer_put(struct sink *sink, const struct record *record)
{
	struct writer *w = container_of(sink, struct writer, sink);
	bool due = record->type == RECORD_SESSION || record->type == RECORD_END;

	if (w->error)
		return;
	record_encode(w->raw, record);
	w->nr_records++;

	if (record->type == RECORD_CLOCK && record->clock.tick &&
	    record->clock.time_ns >= w->next_flush_ns) {
		w->next_flush_ns = (record->clock.time_ns / NSEC_PER_SEC + 1) *
				   NSEC_PER_SEC;
		due = true;
	}
	if (due || w->raw->len >= FLUSH_SIZE)
		flush(w);
}

/* Takes @fd, which is -1 with errno set if it could not be opened. */
static bool open_stream(struct writer *w, int fd, GError **err)
{
	g_autofree char *copy = NULL;

	w->stream = fd;
	if (fd < 0)
		return fail(err,
			    "cannot write to %s: %m; choose another --output",
			    w->name);
	if (isatty(fd))
		return fail_usage(err,
				  "a recording is binary, and %s is a terminal: redirect it",
				  w->name);

	copy = g_build_filename(g_get_tmp_dir(), "sampctl.XXXXXX", NULL);
	w->file = mkostemp(copy, O_CLOEXEC);
	if (w->file >= 0)
		unlink(copy);
	return true;
}

static bool open_temp_file(struct writer *w, GError **err)
{
	g_autofree char *temp_path = g_strconcat(w->name, ".XXXXXX", NULL);

	if (!live_file_refuse(w->name, err))
		return false;
	w->file = live_file_create(temp_path);
	if (w->file < 0)
		return fail(err, "cannot create %s: %m; choose another --output",
			    w->name);
	w->temp_path = g_steal_pointer(&temp_path);
	return true;
}

bool output_is_stream(const char *path)
{
	struct stat st;

	/* /dev/stdout and its like are links, maybe to a regular file. */
	if (!strcmp(path, "-") || g_str_has_prefix(path, "/dev/std") ||
	    g_str_has_prefix(path, "/dev/fd/"))
		return true;
	return !stat(path, &st) && !S_ISREG(st.st_mode);
}

static bool open_output(struct writer *w, const char *path, GError **err)
{
	if (!*path)
		return fail_usage(err, "the name of the output is empty");
	if (!strcmp(path, "-")) {
		w->name = g_strdup("standard output");
		return open_stream(w, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3),
				   err);
	}
	w->name = g_strdup(path);
	if (!output_is_stream(path))
		return open_temp_file(w, err);
	return open_stream(w, open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), err);
}

struct writer *writer_create_keeping(const char *path, const char *old_path,
				     GError **err)
{
	struct writer *w = g_new0(struct writer, 1);

	w->sink.put = writer_put;
	w->old_path = g_strdup(old_path);
	w->file = -1;
	w->stream = -1;
	w->raw = g_byte_array_new();
	if (open_output(w, path, err))
		return w;
	writer_destroy(w);
	return NULL;
}

struct writer *writer_create(const char *path, GError **err)
{
	g_autofree char *old_path = g_strconcat(path, ".old", NULL);

	return writer_create_keeping(path, old_path, err);
}

void writer_destroy(struct writer *w)
{
	if (w->temp_path)
		unlink(w->temp_path);
	if (w->file >= 0)
		close(w->file);
	if (w->stream >= 0)
		close(w->stream);
	g_clear_error(&w->error);
	g_byte_array_unref(w->raw);
	g_free(w->temp_path);
	g_free(w->old_path);
	g_free(w->name);
	g_free(w);
}

struct sink *writer_sink(struct writer *w)
{
	return &w->sink;
}

bool writer_check(const struct writer *w, GError **err)
{
	if (w->error)
		g_propagate_error(err, g_error_copy(w->error));
	return !w->error;
}

bool writer_flush(struct writer *w, GError **err)
{
	flush(w);
	return writer_check(w, err);
}

static bool has_named_file(const struct writer *w)
{
	return w->stream < 0 && !w->temp_path;
}

bool writer_verify(struct writer *w, GError **err)
{
	if (!w->error && has_named_file(w))
		live_file_verify(w->file, w->name, w->size, &w->error);
	return writer_check(w, err);
}

bool writer_sync(struct writer *w, GError **err)
{
	flush(w);
	/* EINVAL: the file system has nothing to sync with. */
	if (!w->error && has_named_file(w) && fdatasync(w->file) &&
	    errno != EINVAL)
		fail_to_write(w);
	return writer_verify(w, err);
}

char *writer_path(const struct writer *w)
{
	if (has_named_file(w))
		return live_file_path(w->file);
	return g_strdup(w->name);
}

u64 writer_size(const struct writer *w)
{
	return w->size;
}

int writer_rewind(struct writer *w, GError **err)
{
	if (w->file < 0) {
		fail(err,
		     "no summary: %s had no room for a copy of the recording; set TMPDIR",
		     g_get_tmp_dir());
		return -1;
	}
	if (lseek(w->file, 0, SEEK_SET) < 0) {
		fail(err, "cannot read %s back: %m", w->name);
		return -1;
	}
	return w->file;
}
