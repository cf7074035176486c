/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_FLIGHT_TRACK_H
#define SAMPCTL_FLIGHT_TRACK_H

#include <glib.h>

#include "recording/record.h"

/* The ticks [from, to), which are being saved to @out. */
struct window {
	struct sink *out;
	u64 from;
	u64 to;
	u32 nr_threads; /* Thread records written, in all windows. */
};

/*
 * What is held back of one thread. It is numbered anew when it is first saved,
 * so a thread that lives and dies within a gap leaves nothing behind.
 */
struct track {
	struct thread_record thread; /* With the latest name. */
	GQueue runs; /* Oldest first. Only the last can be open. */
	GQueue renames;
	u32 oldest_name; /* The name before those renames. */
	bool exited;
	bool watched; /* The open run is yet to trigger, if it lasts. */
	bool triggered; /* The open run has. */
	u32 nr_requests; /* Of trigger records, which it has to outlive. */

	/* What has been written. */
	u32 number;
	u32 saved_name;
	u64 saved_to;
	bool saved_open; /* The oldest run, as open. */
};

struct track *track_create(const struct thread_record *thread);
void track_destroy(struct track *track);

void track_add(struct track *track, const struct run_record *run);
void track_rename(struct track *track, const struct rename_record *rename);

/* Both return the run that is or was open, or NULL if there is none. */
struct run_record *track_open_run(struct track *track);
struct run_record *track_close(struct track *track,
			       const struct close_record *close);

/* The thread's number in the output. The first call writes its record. */
u32 track_number(struct track *track, struct window *window);

/* Writes what lies in a window that may still grow, and drops what is older. */
void track_save(struct track *track, struct window *window);

/* Also cuts the run that reaches past the window, whose end is now final. */
void track_seal(struct track *track, struct window *window);

/* Drops what ended before @tick. */
void track_forget(struct track *track, u64 tick);

/* Whether the thread is gone with nothing held. If so, writes its exit. */
bool track_retire(const struct track *track, struct sink *out);

#endif
