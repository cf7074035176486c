/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what /proc says of a process without waiting for that process. */
#ifndef SAMPCTL_WAITS_FINDERS_PROC_H
#define SAMPCTL_WAITS_FINDERS_PROC_H

#include "util/proc_file.h"
#include "waits/finders/search.h"

/* A link below /proc/@tid, and the function that @tid sleeps in. To be freed; NULL in exec. */
char *proc_read_link(u32 tid, const char *fmt, ...) G_GNUC_PRINTF(2, 3);
char *proc_wchan(u32 tid);

/* The letter of the state in the text of a "status". 'X', dead, if that is NULL. */
char proc_state(const char *status);
/* Whether that text is NULL, or is of a zombie with no thread left. */
bool proc_shows_ended(const char *status);

/* Those of the process that @tid is in, or 0 if it is gone. */
u32 process_nr_threads(u32 tid);
bool process_has_ended(u32 tgid);
/* Its comm, to be freed, or NULL. */
char *process_name(u32 tgid);

#endif
