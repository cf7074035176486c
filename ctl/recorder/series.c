// SPDX-License-Identifier: GPL-2.0
/* Opens a file for each recording, and deletes the oldest to make room. */
#include "recorder/series.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recording/chunk.h"
#include "recording/live_file.h"

/* A file is full at this share of the cap. As much is kept free for it to grow. */
#define PARTS 8
#define NUMBER_DIGITS 6
/* What a small file takes on the disk. */
#define BLOCK_SIZE 4096

struct old_file {
	u64 number;
	u64 size; /* 0 if it is not ours to delete. */
};

struct series {
	struct sink sink;
	char *path;
	u64 max_size;
	bool durable;
	struct writer *writer;
	bool ended; /* The writer's recording. */
	bool has_samples;
	bool warned;
	u64 old_size; /* Of the earlier recordings together, or UINT64_MAX. */
	u64 nr_triggers;
	GError *error;
};

static char *numbered_path(const struct series *s, u64 number)
{
	return g_strdup_printf("%s.%0*" PRIu64, s->path, NUMBER_DIGITS, number);
}

/* 0 unless @path is a finished recording. */
static u64 size_of_recording(const char *path)
{
	char magic[sizeof(RECORDING_MAGIC)] = "";
	struct stat st;
	bool ours;
	int fd;

	if (lstat(path, &st) || !S_ISREG(st.st_mode) || file_is_live(path))
		return 0;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	if (fd < 0)
		return 0;
	ours = read(fd, magic, sizeof(magic) - 1) > 0 &&
	       !strcmp(magic, RECORDING_MAGIC);
	close(fd);
	return ours ? MAX((u64)st.st_size, BLOCK_SIZE) : 0;
}

static int compare_numbers(const void *a, const void *b)
{
	const struct old_file *x = a, *y = b;

	return (x->number > y->number) - (x->number < y->number);
}

/* The oldest first. Read anew each time, as the user may move files away. */
static GArray *list_old_files(const struct series *s)
{
	GArray *files = g_array_new(FALSE, FALSE, sizeof(struct old_file));
	g_autofree char *folder = g_path_get_dirname(s->path);
	g_autofree char *base = g_path_get_basename(s->path);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	size_t length = strlen(base);
	const char *name;

	while (dir && (name = g_dir_read_name(dir))) {
		g_autofree char *path = NULL;
		struct old_file file;

		if (!g_str_has_prefix(name, base) || name[length] != '.' ||
		    !g_ascii_string_to_unsigned(name + length + 1, 10, 1,
						INT64_MAX, &file.number, NULL))
			continue;
		path = numbered_path(s, file.number);
		if (!g_str_has_suffix(path, name))
			continue;
		file.size = size_of_recording(path);
		g_array_append_val(files, file);
	}
	g_array_sort(files, compare_numbers);
	return files;
}

static bool is_within_cap(const struct series *s, u64 spare)
{
	return s->old_size <= s->max_size &&
	       s->old_size + writer_size(s->writer) + spare <= s->max_size;
}

/* The newest of them always stays, as it may have the start of this window. */
static void delete_old_files(struct series *s)
{
	g_autoptr(GArray) files = list_old_files(s);
	const struct old_file *file = (const struct old_file *)files->data;

	s->old_size = 0;
	for (u32 i = 0; i < files->len; i++)
		s->old_size += file[i].size;
	for (u32 i = 0;
	     i + 1 < files->len && !is_within_cap(s, s->max_size / PARTS); i++) {
		g_autofree char *path = numbered_path(s, file[i].number);

		if (file[i].size && unlink(path) && errno != ENOENT) {
			fail(&s->error,
			     "cannot delete %s to keep within --max-size: %m",
			     path);
			return;
		}
		s->old_size -= file[i].size;
	}
	if (!is_within_cap(s, 0) && !s->warned) {
		warning("the last two recordings alone take more than --max-size: raise it, or lower --keep");
		s->warned = true;
	}
}

static struct writer *create_next_writer(struct series *s, GError **err)
{
	g_autoptr(GArray) files = list_old_files(s);
	g_autofree char *old_path = NULL;
	u64 last = 0;

	if (files->len)
		last = g_array_index(files, struct old_file, files->len - 1).number;
	old_path = numbered_path(s, last + 1);
	s->old_size = UINT64_MAX;
	return writer_create_keeping(s->path, old_path, err);
}

static void rotate(struct series *s)
{
	g_autofree char *empty = s->has_samples ? NULL : writer_path(s->writer);

	if (empty)
		unlink(empty);
	writer_destroy(s->writer);
	s->writer = create_next_writer(s, &s->error);
	s->ended = false;
	s->has_samples = false;
}

static void series_put(struct sink *sink, const struct record *record)
{
	struct series *s = container_of(sink, struct series, sink);

	if (s->ended && !s->error)
		rotate(s);
	if (s->error)
		return;
	sink_put(writer_sink(s->writer), record);
	s->has_samples |= record->type == RECORD_RUN;
	s->nr_triggers += record->type == RECORD_TRIGGER;
	if (record->type != RECORD_END)
		return;
	s->ended = true;
	if (s->durable)
		writer_sync(s->writer, &s->error);
	else
		writer_verify(s->writer, &s->error);
}

struct series *series_create(const char *path, u64 max_size, bool durable,
			     GError **err)
{
	struct series *s = g_new0(struct series, 1);

	s->sink.put = series_put;
	s->path = g_strdup(path);
	s->max_size = max_size;
	s->durable = durable;
	s->writer = max_size ? create_next_writer(s, err) :
			       writer_create(path, err);
	if (!s->writer)
		g_clear_pointer(&s, series_destroy);
	return s;
}

void series_destroy(struct series *s)
{
	g_clear_pointer(&s->writer, writer_destroy);
	g_clear_error(&s->error);
	g_free(s->path);
	g_free(s);
}

struct sink *series_sink(struct series *s)
{
	return &s->sink;
}

struct writer *series_writer(const struct series *s)
{
	return s->writer;
}

bool series_check(struct series *s, GError **err)
{
	/* Until the first chunk is stored, the file before has not moved. */
	if (!s->error && writer_check(s->writer, &s->error) && s->max_size &&
	    writer_size(s->writer) && !is_within_cap(s, s->max_size / PARTS))
		delete_old_files(s);
	if (s->error)
		g_propagate_error(err, g_error_copy(s->error));
	return !s->error;
}

static bool has_reached(const struct series *s, u32 parts)
{
	return s->max_size && !s->ended &&
	       writer_size(s->writer) >= s->max_size / PARTS * parts;
}

bool series_is_full(const struct series *s)
{
	return has_reached(s, 1);
}

bool series_is_overfull(const struct series *s)
{
	return has_reached(s, 2);
}

u64 series_triggers(const struct series *s)
{
	return s->nr_triggers;
}
