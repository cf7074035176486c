/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what /proc says of a process without waiting for that process. */
#ifndef SAMPCTL_WAITS_FINDERS_PROC_H
#define SAMPCTL_WAITS_FINDERS_PROC_H

#include "waits/finders/search.h"

/* Both take a path below /proc, and return text to be freed, or NULL. */
char *proc_read(const char *fmt, ...) G_GNUC_PRINTF(1, 2);
char *proc_read_link(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* The entries of a directory below /proc that are numbers, as u32. Never NULL. */
GArray *proc_list(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* What follows "@key:" and its blanks on the first such line of @text, or NULL. */
const char *proc_field(const char *text, const char *key);

/* That field as a number, or 0. */
u64 proc_number(const char *text, const char *key, int base);

/*
 * Adds @fact once for each of the few most telling threads of its @tgid,
 * the best first. Returns false if that process is dead, or is sampctl.
 */
bool search_add_process(struct search *search, const struct finder_fact *fact);

#endif
