/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what /proc says of a process without waiting for that process. */
#ifndef SAMPCTL_WAITS_FINDERS_PROC_H
#define SAMPCTL_WAITS_FINDERS_PROC_H

#include "waits/finders/search.h"

/* These three return text to be freed, or NULL. This takes a path below /proc. */
char *proc_read(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* A link below /proc/@tid, and the function that @tid sleeps in. NULL in exec. */
char *proc_read_link(u32 tid, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
char *proc_wchan(u32 tid);

/* The entries of a directory below /proc that are numbers, as u32. Never NULL. */
GArray *proc_list(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* What follows "@key:" and its blanks on the first such line of @text, or NULL. */
const char *proc_field(const char *text, const char *key);

/* That field as a number, or 0. */
u64 proc_number(const char *text, const char *key, int base);

/* The letter of the state in the text of a "status". 'X', dead, if that is NULL. */
char proc_state(const char *status);

/*
 * Adds @fact once for each of the few most telling threads of its @tgid,
 * the best first. Returns false if that process is dead, or is sampctl.
 */
bool search_add_process(struct search *search, const struct finder_fact *fact);

#endif
