// SPDX-License-Identifier: GPL-2.0
/* Finds the process, such as a virus scanner, that has to allow an access to a file. */
#include <stdlib.h>
#include <string.h>
#include <sys/fanotify.h>

#include "waits/finders/open_files.h"
#include "waits/finders/peers.h"
#include "waits/finders/suspects.h"

#define FLAGS_FIELD "fanotify flags:"

/* Other listeners are only told of an access. */
static bool gives_permission(const struct open_file *file)
{
	g_autofree char *info = open_file_info(file);
	const char *flags = info ? strstr(info, FLAGS_FIELD) : NULL;

	return flags && strtoul(flags + strlen(FLAGS_FIELD), NULL, 16) &
				(FAN_CLASS_CONTENT | FAN_CLASS_PRE_CONTENT);
}

void find_fanotify(struct search *search)
{
	g_autoptr(GArray)
		files = open_files_named(search, "anon_inode:[fanotify]");
	g_autoptr(GArray) suspects = suspects_create();

	for (u32 i = 0; i < files->len; i++) {
		const struct open_file *file =
			&g_array_index(files, struct open_file, i);

		if (gives_permission(file))
			suspects_add(suspects, file->tgid);
	}
	suspects_rank(suspects);
	/* The kernel does not say which of several has yet to answer. */
	if (suspects->len == 1)
		suspects_report(search, suspects,
				&(struct finder_fact){ FACT_PEER,
						       .follow = true });
}
