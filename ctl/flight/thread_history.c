// SPDX-License-Identifier: GPL-2.0
/* Writes the part of a thread's history that lies in a window. */
#include "flight/thread_history.h"

struct thread_history *history_create(const struct thread_record *thread)
{
	struct thread_history *history = g_new0(struct thread_history, 1);

	history->thread = *thread;
	history->oldest_name = thread->name;
	return history;
}

void history_destroy(struct thread_history *history)
{
	g_queue_clear_full(&history->runs, g_free);
	g_queue_clear_full(&history->renames, g_free);
	g_free(history);
}

void history_add(struct thread_history *history, const struct run_record *run)
{
	g_queue_push_tail(&history->runs, g_memdup2(run, sizeof(*run)));
}

void history_rename(struct thread_history *history,
		    const struct rename_record *rename)
{
	history->thread.name = rename->name;
	g_queue_push_tail(&history->renames, g_memdup2(rename, sizeof(*rename)));
}

struct run_record *history_open_run(struct thread_history *history)
{
	struct run_record *run = g_queue_peek_tail(&history->runs);

	return run && run->flags & RUN_OPEN ? run : NULL;
}

struct run_record *history_close_run(struct thread_history *history,
				     const struct close_record *close)
{
	struct run_record *run = history_open_run(history);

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
static bool next_name(struct thread_history *history, u64 tick, u64 *since)
{
	struct rename_record *rename = g_queue_peek_head(&history->renames);

	if (!rename || rename->tick > tick)
		return false;
	history->oldest_name = rename->name;
	*since = rename->tick;
	g_free(g_queue_pop_head(&history->renames));
	return true;
}

void history_forget(struct thread_history *history, u64 tick)
{
	struct run_record *run;
	u64 since;

	while ((run = g_queue_peek_head(&history->runs)) && run_end(run) <= tick)
		g_free(g_queue_pop_head(&history->runs));
	while (next_name(history, tick, &since))
		;
}

static void write_name(struct thread_history *history, struct sink *out, u64 tick)
{
	struct record record = {
		.type = RECORD_RENAME,
		.rename = { history->number, history->oldest_name, tick },
	};

	if (history->saved_name != history->oldest_name)
		sink_put(out, &record);
	history->saved_name = history->oldest_name;
}

/* A thread belongs to the last process of its tgid before it, and ids are reused. */
static void write_process(struct held_process *process, struct window *window)
{
	const struct process_record *record = &process->record;

	if (record->tgid &&
	    (process->changed || record->tgid != window->process.tgid ||
	     record->first_tick != window->process.first_tick)) {
		sink_put(window->out,
			 &(struct record){ RECORD_PROCESS, .process = *record });
		window->process = *record;
	}
	process->changed = false;
}

/* The thread's number in the output. The first call writes its record. */
static u32 history_number(struct thread_history *history, struct window *window)
{
	struct record record = { RECORD_THREAD, .thread = history->thread };

	if (history->number)
		return history->number;
	history_forget(history, window->from);
	history->number = ++window->nr_threads;
	history->saved_name = history->oldest_name;
	record.thread.name = history->oldest_name;
	record.thread.first_tick = MAX(history->thread.first_tick, window->from);
	history->saved_to = record.thread.first_tick;
	history->process->saved_thread = history->number;
	write_process(history->process, window);
	sink_put(window->out, &record);
	return history->number;
}

void history_write_trigger(struct thread_history *history,
			   struct window *window, u64 tick)
{
	struct record record = { RECORD_TRIGGER, .trigger.tick = tick };

	record.trigger.thread = history_number(history, window);
	sink_put(window->out, &record);
	history->has_trigger = true;
	history->trigger_tick = tick;
	history->saved_trigger = true;
}

/* Writes the part of @run in the window, which stays open if @run does. */
static void write_run(struct thread_history *history, struct window *window,
		      const struct run_record *run)
{
	u64 from = MAX(run->tick, window->from);
	u64 to = CLAMP(run->tick + run->count, from + 1, window->to);
	struct record record = { RECORD_RUN, .run = *run };

	record.run.thread = history_number(history, window);
	if (history->process->changed)
		write_process(history->process, window);
	write_name(history, window->out, from);
	/* Each recording that has a part of the wait says that it triggered. */
	if (history->has_trigger && !history->saved_trigger &&
	    history->trigger_tick == run->tick)
		history_write_trigger(history, window, run->tick);
	if (history->saved_open) {
		record.type = RECORD_CLOSE;
		record.close = (struct close_record){ history->number,
						      to - from, run->wake };
	} else {
		record.run.tick = from;
		record.run.count = to - from;
	}
	sink_put(window->out, &record);
	history->saved_open = run->flags & RUN_OPEN;
	history->saved_asleep |= history->saved_open &&
				 run->state == STATE_SLEEPING;
	history->saved_to = to;
}

static void write_renames(struct thread_history *history,
			  const struct window *window)
{
	u64 since;

	if (history->saved_to <= window->from)
		return;
	while (next_name(history, window->to - 1, &since))
		write_name(history, window->out, since);
}

void history_save(struct thread_history *history, struct window *window)
{
	struct run_record *run;

	if (history->saved_to <= window->from)
		history_forget(history, window->from);
	while ((run = g_queue_peek_head(&history->runs)) &&
	       run_end(run) <= window->to) {
		write_run(history, window, run);
		g_free(g_queue_pop_head(&history->runs));
	}
	/* A stuck thread must be in the file even if sampctl never ends. */
	if (run && run->flags & RUN_OPEN && run->tick < window->to &&
	    !history->saved_open)
		write_run(history, window, run);
	write_renames(history, window);
}

bool history_is_in(struct thread_history *history, const struct window *window)
{
	const struct run_record *run = g_queue_peek_head(&history->runs);

	return history->saved_to > window->from ||
	       (run && run->tick < window->to);
}

void history_close_window(struct thread_history *history, struct window *window)
{
	struct run_record *run, cut;

	history_save(history, window);
	run = g_queue_peek_head(&history->runs);
	if (!run || run->tick >= window->to)
		return;
	cut = *run;
	cut.flags &= ~RUN_OPEN;
	cut.count = window->to - run->tick;
	cut.wake = (struct wake){};
	write_run(history, window, &cut);
	write_renames(history, window);
}

bool history_is_spent(const struct thread_history *history)
{
	return history->exited && !history->runs.length && !history->nr_requests;
}

void history_write_exit(struct thread_history *history, struct sink *out)
{
	struct record record = {
		.type = RECORD_EXIT,
		.exit = { history->number, history->saved_to },
	};

	if (history->number)
		sink_put(out, &record);
	history->number = 0;
	history->saved_to = 0;
	history->saved_asleep = false;
	history->saved_trigger = false;
}
