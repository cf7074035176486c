/* SPDX-License-Identifier: GPL-2.0 */
/* Opens the destination of an export, and replaces a file only on success. */
#ifndef SAMPCTL_EXPORT_OUTPUT_H
#define SAMPCTL_EXPORT_OUTPUT_H

#include <stdio.h>

#include "util/error.h"

/*
 * A regular file is replaced only once the new one is complete. Anything else,
 * such as "-" or a device, is written in place.
 */
struct output {
	FILE *file;
	const char *path;
	char *temp_path;
	char *target; /* What @temp_path is renamed to. */
};

bool output_open(struct output *output, const char *path, GError **err);
bool output_commit(struct output *output, GError **err);

/* Discards what was not committed. A zeroed output is fine. */
void output_deinit(struct output *output);

#endif
