/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a recording from a file or a pipe. */
#ifndef SAMPCTL_RECORDING_READER_H
#define SAMPCTL_RECORDING_READER_H

#include "recording/record.h"
#include "util/error.h"

enum ending {
	ENDING_WHOLE,
	ENDING_CUT, /* There is no end record. */
	ENDING_DAMAGED,
};

/*
 * Replays a recording into @sink, up to its last good chunk, and warns if that
 * is not its end. Fails if there is no good chunk or a limit is passed.
 *
 * The sink gets one session record, first. Every number in a record refers to
 * something that it was already given, and every enum is in range. Strings
 * last only for the call.
 */
bool recording_read_fd(int fd, const char *name, struct sink *sink,
		       enum ending *ending, GError **err);

/* "-" is standard input. */
bool recording_read(const char *path, struct sink *sink, enum ending *ending,
		    GError **err);

#endif
