/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the processes that have a pipe, a socket or a file open. */
#ifndef SAMPCTL_WAITS_FINDERS_OPEN_FILES_H
#define SAMPCTL_WAITS_FINDERS_OPEN_FILES_H

#include "waits/finders/search.h"

struct open_file {
	u32 tgid;
	u32 tid; /* A thread through which the descriptor can be seen. */
	u32 fd;
};

/*
 * Both return an array of struct open_file. The first call of a round reads every
 * descriptor on the machine, except sampctl's.
 *
 * @link is what /proc shows, such as "pipe:[812]". Of a path only the last
 * component counts, since the rest depends on the mount namespace.
 */
GArray *open_files_named(struct search *search, const char *link);

/* All that pass link_is_of_file(): a file may be open under another name. */
GArray *open_files_with_paths(struct search *search);

/* The descriptors of one thread. */
GArray *open_files_of(u32 tgid, u32 tid);

/*
 * Whether it is a path, and not that of a device whose fdinfo takes a lock. That
 * of a tunnel takes the RTNL, and that of a GPU the locks of its driver.
 */
bool link_is_of_file(const char *link);

/* Both return text to be freed, or NULL if the descriptor has been closed. */
char *open_file_link(const struct open_file *file);
char *open_file_info(const struct open_file *file);

#endif
