/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a recording to a file or a pipe. */
#ifndef SAMPCTL_RECORDING_WRITER_H
#define SAMPCTL_RECORDING_WRITER_H

#include "recording/record.h"
#include "util/error.h"

/*
 * Stores records. It writes a chunk by itself at the session and end records,
 * and at the first clock record of each second. After an error it drops what
 * it is given. Ignore SIGPIPE and SIGXFSZ to see those as errors.
 */
struct writer;

/*
 * "-" is standard output. A new file is private to its owner. What was at
 * @path becomes @path.old, but only once the first record has been stored. A
 * file that another writer has open is refused.
 */
struct writer *writer_create(const char *path, GError **err);

/* The same, with @old_path in place of @path.old. */
struct writer *writer_create_keeping(const char *path, const char *old_path,
				     GError **err);

/* Whether @path is something to write into, and not a file to replace. */
bool output_is_stream(const char *path);

/* Writes nothing more: flush first, unless the end record was the last. */
void writer_destroy(struct writer *writer);
DEFINE_DESTROY(writer)

struct sink *writer_sink(struct writer *writer);

/* Both fail with the writer's first error; only the second writes. */
bool writer_check(const struct writer *writer, GError **err);
bool writer_flush(struct writer *writer, GError **err);

/*
 * Both are writer_check(), and also fail as live_file_verify() does. The second
 * first flushes, and waits until the disk has the file.
 */
bool writer_verify(struct writer *writer, GError **err);
bool writer_sync(struct writer *writer, GError **err);

/* Where the file is now, or the name of a stream. NULL if it was removed. */
char *writer_path(const struct writer *writer);

/* The bytes written so far. */
u64 writer_size(const struct writer *writer);

/*
 * Returns a descriptor for reading back what was written, or -1. It is the
 * file, or a temporary copy of what went down a pipe, positioned at its start.
 * The writer still owns the descriptor, and must be given no more records.
 */
int writer_rewind(struct writer *writer, GError **err);

#endif
