/* SPDX-License-Identifier: GPL-2.0 */
/* The files that "sampctl start" writes: one, or a series within a size cap. */
#ifndef SAMPCTL_RECORDER_SERIES_H
#define SAMPCTL_RECORDER_SERIES_H

#include "recording/writer.h"

/*
 * With a @max_size, the sink takes one recording after another. The latest is at
 * @path. Each earlier one is renamed to @path.000001 and so on, as is a file that
 * was at @path before, and the oldest are deleted to keep all within @max_size.
 */
struct series;

/* If @durable, each recording is synced to the disk when it ends. */
struct series *series_create(const char *path, u64 max_size, bool durable,
			     GError **err);
void series_destroy(struct series *series);
DEFINE_DESTROY(series)

struct sink *series_sink(struct series *series);

/* That of the latest recording. NULL only if series_check() fails. */
struct writer *series_writer(const struct series *series);

/* Call after each drain. Keeps to the cap, and fails with the first error. */
bool series_check(struct series *series, GError **err);

/* Whether the latest recording should end: soon, and even inside a window. */
bool series_is_full(const struct series *series);
bool series_is_overfull(const struct series *series);

/* In all the recordings so far. */
u64 series_triggers(const struct series *series);

#endif
