/* SPDX-License-Identifier: GPL-2.0 */
/* The different stacks of a selection, with their samples. */
#ifndef SAMPCTL_ANALYSIS_PATHS_H
#define SAMPCTL_ANALYSIS_PATHS_H

#include "profile/tally.h"
#include "util/intern.h"

/* The samples with one kernel stack on top of one user stack. */
struct path {
	struct path_key {
		u32 kernel_stack;
		u32 user_stack;
		u32 quality;
	} key;
	struct tally tally;
	u32 nr_threads;
	u32 last_thread;
	u32 name; /* Of the first of those threads. */
	bool several_names;
};

struct paths {
	const struct profile *profile;
	struct tally all;
	GPtrArray *ranked; /* Most samples first. Lost ticks have no path. */
	struct intern *table;
};

/*
 * Stacks that read the same, line for line, are one path, even if their
 * addresses differ. Fails if the paths have too many frames in all to walk.
 */
struct paths *paths_create(const struct selection *sel, GError **err);
void paths_destroy(struct paths *paths);
DEFINE_DESTROY(paths)

/* Sets @frames to the numbers of the path's frames, innermost first. */
void path_frames(const struct paths *paths, const struct path *path,
		 GArray *frames);

#endif
