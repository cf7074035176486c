// SPDX-License-Identifier: GPL-2.0
/* The callers and callees views. */
#include "analysis/paths.h"
#include "profile/pattern.h"
#include "profile/timeline.h"
#include "views/view.h"

/* Counts each sample once, however often a path has the function. */
struct count {
	struct tally tally;
	const struct path *last;
};

/* A function that calls the subject, or that the subject calls. */
struct relative {
	struct relative_key {
		const char *name;
		const char *object;
	} key;
	const struct frame *frame;
	struct count any;
	struct count direct;
	u32 distance; /* The fewest calls between the two. */
};

struct calls {
	struct report *report;
	const struct paths *paths;
	bool callers;
	const bool *is_subject; /* For each frame. */
	struct count subject;
	struct intern *relatives;
};

static void count_once(struct count *count, const struct path *path)
{
	if (count->last != path)
		tally_add(&count->tally, &path->tally);
	count->last = path;
}

static void add_relative(struct calls *calls, const struct path *path, u32 id,
			 u32 distance)
{
	const struct profile *p = calls->report->profile;
	const struct frame *frame = profile_frame(p, id);
	struct relative_key key = { frame->name,
				    profile_object(p, frame->object)->name };
	struct relative *relative = intern_entry(calls->relatives, &key);

	if (!relative->frame || distance < relative->distance)
		relative->distance = distance;
	relative->frame = frame;
	count_once(&relative->any, path);
	if (distance == 1)
		count_once(&relative->direct, path);
}

static void add_path(struct calls *calls, const struct path *path,
		     const GArray *frames)
{
	u32 distance = 0;

	for (u32 i = 0; i < frames->len; i++) {
		u32 id = g_array_index(frames, u32,
				       calls->callers ? i : frames->len - 1 - i);

		if (distance)
			add_relative(calls, path, id, distance++);
		if (calls->is_subject[id]) {
			count_once(&calls->subject, path);
			distance = 1;
		}
	}
}

static int compare_relatives(const void *a, const void *b)
{
	const struct relative *x = *(void *const *)a, *y = *(void *const *)b;

	return descending(x->direct.tally.samples, y->direct.tally.samples)   ?:
		       descending(x->any.tally.samples, y->any.tally.samples) ?:
		       descending(y->distance, x->distance);
}

static void write_row(struct calls *calls, const struct relative *relative)
{
	struct report *r = calls->report;
	const struct tally *any = &relative->any.tally, *all = &calls->paths->all;
	u64 direct = relative->direct.tally.samples;
	double of_subject = share_of(any->samples, calls->subject.tally.samples);

	if (report_is_text(r)) {
		screen_line(&r->screen, "%s %5.1f%% %6.1f%%  %s  %s" DIM "%s",
			    share_column(any, all).text,
			    100 * share_of(direct, all->samples),
			    100 * of_subject, state_columns(any, all).text,
			    relative->key.name,
			    relative->frame->kernel ? " [k]" : "");
		return;
	}
	table_add(&r->table,
		  json_pack("[ssb If o b o If f]", relative->key.name,
			    relative->key.object, relative->frame->kernel,
			    any->samples,
			    samples_seconds(r->profile, any->samples),
			    estimate_cells(tally_estimate(any, all)),
			    any->samples == 1, state_cells(any), direct,
			    share_of(direct, all->samples), of_subject));
}

static void write_calls(struct calls *calls)
{
	g_autoptr(GPtrArray)
		ranked = intern_sorted(calls->relatives, compare_relatives);
	struct report *r = calls->report;
	const char *view = calls->callers ? "callers" : "callees";
	u64 rows = 0;

	if (report_is_text(r)) {
		screen_wrap(&r->screen, 0,
			    BOLD
			    "%s" PLAIN
			    " is in %s of the samples. Its %s, directly or through anything between:",
			    r->function,
			    word_estimate(tally_estimate(&calls->subject.tally,
							 &calls->paths->all))
				    .text,
			    view);
		screen_line(&r->screen,
			    BOLD "%-*s direct  of its  " STATE_HEADING
				 "  function",
			    SHARE_COLUMNS, " total");
	} else {
		table_begin(&r->table, view,
			    "function object kernel samples seconds share low high once " STATE_FIELDS
			    " direct direct_share subject_share");
	}
	for (u32 i = 0; i < ranked->len; i++) {
		const struct relative *relative = ranked->pdata[i];

		if ((!r->match ||
		     pattern_matches_function(r->match, relative->frame)) &&
		    rows++ < r->limit)
			write_row(calls, relative);
	}
	if (report_is_text(r))
		report_more(r, r->limit, rows);
	else
		table_end(&r->table);
}

static bool view_calls(struct report *r, bool callers, GError **err)
{
	struct paths *paths __destroy(paths) = paths_create(r->sel, err);
	struct intern *relatives __destroy(intern) =
		intern_create_for(struct relative);
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(u32));
	g_autofree bool *is_subject =
		frames_matching(r->profile, "--function", &r->function, 1);
	struct calls calls = { r, paths, callers, is_subject,
			       .relatives = relatives };

	if (!paths)
		return false;
	for (u32 i = 0; i < paths->ranked->len; i++) {
		path_frames(paths, paths->ranked->pdata[i], frames);
		add_path(&calls, paths->ranked->pdata[i], frames);
	}
	write_calls(&calls);
	return true;
}

bool view_callers(struct report *r, GError **err)
{
	return view_calls(r, true, err);
}

bool view_callees(struct report *r, GError **err)
{
	return view_calls(r, false, err);
}
