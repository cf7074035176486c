// SPDX-License-Identifier: GPL-2.0
/* Merges the runs whose stacks read the same. */
#include "analysis/paths.h"

#define MAX_FRAMES 200000000

static int compare_paths(const void *a, const void *b)
{
	const struct path *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->tally.samples, y->tally.samples);
}

struct paths *paths_create(const struct selection *sel, GError **err)
{
	const struct profile *p = sel->profile;
	struct paths *paths __destroy(paths) = g_new0(struct paths, 1);
	u64 frames = 0;

	paths->profile = p;
	paths->table = intern_create_for(struct path);
	for_each_run(sel, cursor) {
		const struct run *run = &cursor.run;
		struct path_key key = { stack_alike(p, run->kernel_stack),
					stack_alike(p, run->user_stack),
					run->quality };
		struct tally tally = tally_of(&cursor);
		struct path *path;

		tally_add(&paths->all, &tally);
		if (run->state == STATE_LOST)
			continue;
		path = intern_entry(paths->table, &key);
		if (!path->nr_threads) {
			path->name = run->name;
			frames += profile_stack(p, key.kernel_stack)->depth +
				  profile_stack(p, key.user_stack)->depth;
		}
		tally_add(&path->tally, &tally);
		path->several_names |= path->name != run->name;
		path->nr_threads += path->last_thread != run->thread;
		path->last_thread = run->thread;
	}
	paths->ranked = intern_sorted(paths->table, compare_paths);
	if (frames <= MAX_FRAMES)
		return g_steal_pointer(&paths);
	fail(err,
	     "the different stacks have over %d frames in all: narrow them with a filter",
	     MAX_FRAMES);
	return NULL;
}

void paths_destroy(struct paths *paths)
{
	g_ptr_array_unref(paths->ranked);
	intern_destroy(paths->table);
	g_free(paths);
}

void path_frames(const struct paths *paths, const struct path *path,
		 GArray *frames)
{
	const struct profile *p = paths->profile;
	u32 count = 0;

	g_array_set_size(frames,
			 profile_stack(p, path->key.kernel_stack)->depth +
				 profile_stack(p, path->key.user_stack)->depth);
	for_each_caller(p, at, path->key.kernel_stack)
		g_array_index(frames, u32, count++) = profile_stack(p, at)->frame;
	for_each_caller(p, at, path->key.user_stack)
		g_array_index(frames, u32, count++) = profile_stack(p, at)->frame;
}
