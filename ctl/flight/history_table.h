/* SPDX-License-Identifier: GPL-2.0 */
/* The histories of all threads, and which of them a drain or a window needs. */
#ifndef SAMPCTL_FLIGHT_HISTORY_TABLE_H
#define SAMPCTL_FLIGHT_HISTORY_TABLE_H

#include "flight/thread_history.h"

/*
 * A thread in one long wait needs no work at a drain. So a drain goes through
 * the active histories alone, and only the two edges of a window through all.
 *
 * With @skip_sleepers, a window leaves out a process whose threads all sleep
 * through it in waits that the recording has already, unless it is wanted.
 */
struct history_table {
	GHashTable *by_number; /* The collector's. */
	GHashTable *processes; /* The latest with each tgid. */
	GQueue all;
	GQueue active;
	struct window *window;
	u32 last_number;
	bool skip_sleepers;
	bool more_wanted; /* Since history_table_save(). */
};

void history_table_init(struct history_table *table, struct window *window);
void history_table_deinit(struct history_table *table);

void history_table_describe(struct history_table *table,
			    const struct process_record *process);
void history_table_add(struct history_table *table,
		       const struct thread_record *thread);

/* For a change to the history of the thread with the collector's @number. */
struct thread_history *history_table_touch(struct history_table *table,
					   u32 number);

/* NULL once the last trace of the thread is gone. */
const struct thread_history *history_table_find(const struct history_table *table,
						u32 number);

bool history_table_is_alive(const struct history_table *table, u32 tgid);

/* The window needs the threads of @tgid, even if they only sleep. */
void history_table_want(struct history_table *table, u32 tgid);

/*
 * The output's number for the collector's thread @number or, if that is gone, for
 * another thread of @tgid. 0 unless that process is in the window.
 */
u32 history_table_saved_number(const struct history_table *table, u32 number,
			       u32 tgid);

/* A window is opened, saved at each drain, and closed after a last save. */
void history_table_open_window(struct history_table *table);
void history_table_save(struct history_table *table);
void history_table_close_window(struct history_table *table);

/*
 * Drops the threads that are gone and, between windows, the runs that ended
 * before @tick. Returns how many runs the active histories still hold.
 */
u64 history_table_forget(struct history_table *table, u64 tick, bool in_window);

/* Between windows: writes each saved thread's exit, and forgets its number. */
void history_table_end_recording(struct history_table *table);

#endif
