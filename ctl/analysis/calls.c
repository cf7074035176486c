// SPDX-License-Identifier: GPL-2.0
/* Walks each path away from the subject, counting the functions on the way. */
#include "analysis/calls.h"

#include "profile/pattern.h"

static void count_once(struct call_count *count, const struct path *path)
{
	if (count->last != path)
		tally_add(&count->tally, &path->tally);
	count->last = path;
}

static void add_function(struct calls *calls, const struct path *path, u32 id,
			 u32 distance)
{
	const struct profile *p = calls->paths->profile;
	const struct frame *frame = profile_frame(p, id);
	struct related_key key = { frame->name,
				   profile_object(p, frame->object)->name };
	struct related_function *function = intern_entry(calls->related, &key);

	if (!function->frame || distance < function->distance)
		function->distance = distance;
	function->frame = frame;
	count_once(&function->any, path);
	if (distance == 1)
		count_once(&function->direct, path);
}

static void add_path(struct calls *calls, const struct path *path,
		     const GArray *frames)
{
	u32 distance = 0;

	for (u32 i = 0; i < frames->len; i++) {
		u32 id = g_array_index(frames, u32,
				       calls->direction == CALLERS ?
					       i :
					       frames->len - 1 - i);

		if (distance)
			add_function(calls, path, id, distance++);
		if (calls->is_subject[id]) {
			count_once(&calls->subject, path);
			distance = 1;
		}
	}
}

static int compare_related(const void *a, const void *b)
{
	const struct related_function *x = *(void *const *)a,
				      *y = *(void *const *)b;

	return descending(x->direct.tally.samples, y->direct.tally.samples)   ?:
		       descending(x->any.tally.samples, y->any.tally.samples) ?:
		       descending(y->distance, x->distance);
}

struct calls *calls_create(const struct selection *sel, const char *pattern,
			   enum call_direction direction, GError **err)
{
	struct calls *calls __destroy(calls) = g_new0(struct calls, 1);
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(u32));
	struct paths *paths = paths_create(sel, err);

	calls->pattern = pattern;
	calls->direction = direction;
	calls->paths = paths;
	calls->related = intern_create_for(struct related_function);
	calls->is_subject =
		frames_matching(sel->profile, "--function", &pattern, 1);
	if (!paths)
		return NULL;

	calls->all = paths->all;
	for (u32 i = 0; i < paths->ranked->len; i++) {
		path_frames(paths, paths->ranked->pdata[i], frames);
		add_path(calls, paths->ranked->pdata[i], frames);
	}
	calls->ranked = intern_sorted(calls->related, compare_related);
	return g_steal_pointer(&calls);
}

void calls_destroy(struct calls *calls)
{
	g_clear_pointer(&calls->ranked, g_ptr_array_unref);
	g_clear_pointer(&calls->paths, paths_destroy);
	intern_destroy(calls->related);
	g_free(calls->is_subject);
	g_free(calls);
}
