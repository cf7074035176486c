/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a source file, to quote its lines. */
#ifndef SAMPCTL_FILES_SOURCE_H
#define SAMPCTL_FILES_SOURCE_H

#include "util/types.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_SOURCE_SIZE (16 << 20)
#define MAX_SOURCE_LINE 200

struct source;

/* Closes @fd. Returns NULL if the file is too large, or is not text. */
struct source *source_read(int fd, u64 size);
void source_destroy(struct source *source);

/* Returns line @number without its indentation, to be freed; or NULL. */
char *source_line(const struct source *source, u32 number);

#endif
