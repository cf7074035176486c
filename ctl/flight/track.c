// SPDX-License-Identifier: GPL-2.0
#include "flight/track.h"

struct track *track_create(const struct thread_record *thread)
{
	struct track *track = g_new0(struct track, 1);

	track->thread = *thread;
	track->oldest_name = thread->name;
	return track;
}

void track_destroy(struct track *track)
{
	g_queue_clear_full(&track->runs, g_free);
	g_queue_clear_full(&track->renames, g_free);
	g_free(track);
}

void track_add(struct track *track, const struct run_record *run)
{
	g_queue_push_tail(&track->runs, g_memdup2(run, sizeof(*run)));
}

void track_rename(struct track *track, const struct rename_record *rename)
{
	track->thread.name = rename->name;
	g_queue_push_tail(&track->renames, g_memdup2(rename, sizeof(*rename)));
}

struct run_record *track_open_run(struct track *track)
{
	struct run_record *run = g_queue_peek_tail(&track->runs);

	return run && run->flags & RUN_OPEN ? run : NULL;
}

struct run_record *track_close(struct track *track,
			       const struct close_record *close)
{
	struct run_record *run = track_open_run(track);

	if (run) {
		run->flags &= ~RUN_OPEN;
		run->count = close->count;
		run->wake = close->wake;
	}
	return run;
}

static u64 run_end(const struct run_record *run)
{
	return run->flags & RUN_OPEN ? UINT64_MAX : run->tick + run->count;
}

/* Moves on to the name that the thread had at @tick, if there is a rename. */
static bool next_name(struct track *track, u64 tick, u64 *since)
{
	struct rename_record *rename = g_queue_peek_head(&track->renames);

	if (!rename || rename->tick > tick)
		return false;
	track->oldest_name = rename->name;
	*since = rename->tick;
	g_free(g_queue_pop_head(&track->renames));
	return true;
}

void track_forget(struct track *track, u64 tick)
{
	struct run_record *run;
	u64 since;

	while ((run = g_queue_peek_head(&track->runs)) && run_end(run) <= tick)
		g_free(g_queue_pop_head(&track->runs));
	while (next_name(track, tick, &since))
		;
}

static void write_name(struct track *track, struct sink *out, u64 tick)
{
	struct record record = {
		.type = RECORD_RENAME,
		.rename = { track->number, track->oldest_name, tick },
	};

	if (track->saved_name != track->oldest_name)
		sink_put(out, &record);
	track->saved_name = track->oldest_name;
}

u32 track_number(struct track *track, struct window *window)
{
	struct record record = { RECORD_THREAD, .thread = track->thread };

	if (track->number)
		return track->number;
	track_forget(track, window->from);
	track->number = ++window->nr_threads;
	track->saved_name = track->oldest_name;
	record.thread.name = track->oldest_name;
	record.thread.first_tick = MAX(track->thread.first_tick, window->from);
	track->saved_to = record.thread.first_tick;
	sink_put(window->out, &record);
	return track->number;
}

/* Writes the part of @run in the window, which stays open if @run does. */
static void write_run(struct track *track, struct window *window,
		      const struct run_record *run)
{
	u64 from = MAX(run->tick, window->from);
	u64 to = CLAMP(run->tick + run->count, from + 1, window->to);
	struct record record = { RECORD_RUN, .run = *run };

	record.run.thread = track_number(track, window);
	write_name(track, window->out, from);
	if (track->saved_open) {
		record.type = RECORD_CLOSE;
		record.close = (struct close_record){ track->number, to - from,
						      run->wake };
	} else {
		record.run.tick = from;
		record.run.count = to - from;
	}
	sink_put(window->out, &record);
	track->saved_open = run->flags & RUN_OPEN;
	track->saved_to = to;
}

static void write_renames(struct track *track, const struct window *window)
{
	u64 since;

	if (track->saved_to <= window->from)
		return;
	while (next_name(track, window->to - 1, &since))
		write_name(track, window->out, since);
}

void track_save(struct track *track, struct window *window)
{
	struct run_record *run;

	if (track->saved_to <= window->from)
		track_forget(track, window->from);
	while ((run = g_queue_peek_head(&track->runs)) &&
	       run_end(run) <= window->to) {
		write_run(track, window, run);
		g_free(g_queue_pop_head(&track->runs));
	}
	/* A stuck thread must be in the file even if sampctl never ends. */
	if (run && run->flags & RUN_OPEN && run->tick < window->to &&
	    !track->saved_open)
		write_run(track, window, run);
	write_renames(track, window);
}

void track_seal(struct track *track, struct window *window)
{
	struct run_record *run, cut;

	track_save(track, window);
	run = g_queue_peek_head(&track->runs);
	if (!run || run->tick >= window->to)
		return;
	cut = *run;
	cut.flags &= ~RUN_OPEN;
	cut.count = window->to - run->tick;
	cut.wake = (struct wake){};
	write_run(track, window, &cut);
	write_renames(track, window);
}

bool track_retire(const struct track *track, struct sink *out)
{
	struct record record = {
		.type = RECORD_EXIT,
		.exit = { track->number, track->saved_to },
	};

	if (!track->exited || track->runs.length || track->nr_requests)
		return false;
	if (track->number)
		sink_put(out, &record);
	return true;
}
