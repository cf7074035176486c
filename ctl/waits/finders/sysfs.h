/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the small files of sysfs and of cgroups. */
#ifndef SAMPCTL_WAITS_FINDERS_SYSFS_H
#define SAMPCTL_WAITS_FINDERS_SYSFS_H

#include <glib.h>

#include "util/types.h"

/* The text of the file at that path, less its last newline, or NULL. */
char *sysfs_read(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* What follows "@key " on the first line of @text that begins so, or NULL. */
const char *keyed_line(const char *text, const char *key);

/* The number there, or 0. */
u64 keyed_number(const char *text, const char *key);

/* The sum of the numbers on all lines whose key begins with @prefix. */
u64 keyed_sum(const char *text, const char *prefix);

/* The number after "@key=" on the first line of @text, or 0. "max" is 0 too. */
u64 nested_number(const char *text, const char *key);

/* How far a counter has risen. One that was reset has not. */
static inline u64 rise(u64 before, u64 after)
{
	return after > before ? after - before : 0;
}

#endif
