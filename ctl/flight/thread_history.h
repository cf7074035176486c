/* SPDX-License-Identifier: GPL-2.0 */
/* The runs and renames of one thread that the flight recorder holds back. */
#ifndef SAMPCTL_FLIGHT_THREAD_HISTORY_H
#define SAMPCTL_FLIGHT_THREAD_HISTORY_H

#include <glib.h>

#include "recording/record.h"

/* The ticks [from, to), which are being saved to @out. */
struct window {
	struct sink *out;
	u64 from;
	u64 to;
	u64 serial; /* Counts the windows, from 1. */
	u32 nr_threads; /* Thread records in the recording so far. */
	struct process_record process; /* The last that was written. */
};

/* What the threads of a process share. It lasts as long as their histories. */
struct held_process {
	struct process_record record; /* All zeros if none has come. */
	bool changed; /* Since the record was last written. */
	GQueue threads;
	u64 window; /* The serial number of the latest that wanted it. */
	u32 saved_thread; /* The output's number for any of its threads, or 0. */
};

/*
 * A thread gets a new number when it is first saved, so a thread that lives and
 * dies within a gap leaves nothing in the recording.
 */
struct thread_history {
	struct thread_record thread; /* With the latest name. */
	GQueue runs; /* Oldest first. Only the last can be open. */
	GQueue renames;
	u32 oldest_name; /* The name before those renames. */
	bool exited;
	bool watched; /* The open run will trigger if it lasts. */
	bool triggered; /* The open run has triggered. */
	u32 nr_requests; /* Queued save requests that point here. */
	bool has_trigger; /* The wait that began at @trigger_tick has been saved. */
	u64 trigger_tick;

	/* Its place in the history table. */
	u32 key;
	bool active;
	struct held_process *process;
	GList link;
	GList active_link;
	GList process_link;

	/* What has been written to the present recording. */
	u32 number;
	u32 saved_name;
	u64 saved_to;
	bool saved_open; /* The oldest run was written as an open run. */
	bool saved_asleep; /* In some window, and nothing has happened since. */
	bool saved_trigger;
};

struct thread_history *history_create(const struct thread_record *thread);
void history_destroy(struct thread_history *history);

void history_add(struct thread_history *history, const struct run_record *run);
void history_rename(struct thread_history *history,
		    const struct rename_record *rename);

/* Both return the run that is or was open, or NULL if there is none. */
struct run_record *history_open_run(struct thread_history *history);
struct run_record *history_close_run(struct thread_history *history,
				     const struct close_record *close);

/* Says that the thread's wait from @tick on is a trigger. */
void history_write_trigger(struct thread_history *history,
			   struct window *window, u64 tick);

/* After history_save(): whether the thread has samples in the window. */
bool history_is_in(struct thread_history *history, const struct window *window);

/* Writes what lies in a window that may still grow, and drops what is older. */
void history_save(struct thread_history *history, struct window *window);

/*
 * history_save() for a window whose end is final: cuts the run that crosses it.
 */
void history_close_window(struct thread_history *history, struct window *window);

/* Drops what ended before @tick. */
void history_forget(struct thread_history *history, u64 tick);

/* Whether the thread is gone, with nothing held. */
bool history_is_spent(const struct thread_history *history);

/* If the recording has the thread, ends it there. It can be saved to the next. */
void history_write_exit(struct thread_history *history, struct sink *out);

#endif
