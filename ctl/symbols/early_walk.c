// SPDX-License-Identifier: GPL-2.0
/* Walks each capture for as long as its addresses are cached. */
#include "symbols/early_walk.h"

#include "symbols/frame_list.h"
#include "util/parallel.h"

struct early_walks {
	const struct site_cache *cache;
	const struct dictionary *dict;
	struct user_capture *captures;
};

struct walker {
	const struct site_cache *cache;
	u64 version; /* Cleared by a miss. */
	struct frame_list frames;
};

static const struct rule *visit(void *data, u64 pc, enum pc_kind kind)
{
	struct walker *walker = data;
	const struct code_site *site =
		site_cache_find(walker->cache, walker->version, pc, kind);

	if (site)
		return frame_list_add_site(&walker->frames, site);
	walker->version = 0;
	return NULL;
}

static void walk_capture(struct walker *walker, const struct dictionary *dict,
			 struct user_capture *capture)
{
	struct early_walk *early = &capture->early;
	struct frame_list *frames = &walker->frames;
	struct unwind_state state;
	u32 known;

	if (!early->version || !user_capture_load(capture, &state))
		return;
	walker->version = early->version;
	frames->count = 0;
	early->quality = unwind(&state, visit, walker);
	early->version = walker->version;
	if (!early->version)
		return;

	while (frames->count &&
	       (known = dictionary_find_stack(dict, early->stack,
					      frames->ids[frames->count - 1]))) {
		early->stack = known;
		frames->count--;
	}
	early->nr_frames = frames->count;
	early->frames = g_memdup2(frames->ids, frames->count * sizeof(u32));
}

static void walk_slice(void *data, u32 start, u32 end)
{
	const struct early_walks *walks = data;
	struct walker walker = { .cache = walks->cache };

	for (u32 i = start; i < end; i++)
		walk_capture(&walker, walks->dict, &walks->captures[i]);
	g_free(walker.frames.ids);
}

void early_walks_run(const struct site_cache *cache,
		     const struct dictionary *dict,
		     struct user_capture *captures, u32 count, u32 nr_threads)
{
	parallel_run(walk_slice, &(struct early_walks){ cache, dict, captures },
		     count, nr_threads);
}
