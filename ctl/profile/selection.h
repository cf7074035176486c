/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of a profile that pass a filter. */
#ifndef SAMPCTL_PROFILE_SELECTION_H
#define SAMPCTL_PROFILE_SELECTION_H

#include "profile/filter.h"
#include "profile/idle.h"

/*
 * A profile seen through a filter. Threads outside the target are never
 * selected. Lost ticks are, as runs with no stack, unless the filter asks for
 * a state or a function. It is good until the profile's next record.
 */
struct selection {
	const struct profile *profile;
	u64 first_tick;
	u64 end_tick;
	bool filtered;
	struct idle_judge *idle;

	/* The rest is private. An array is NULL if the filter has no use for it. */
	struct filter filter;
	u8 *threads;
	bool *names;
	u8 *stacks;
	u32 *own_stacks;
};

/* @filter may be NULL. Warns of each pattern that matches nothing. */
struct selection *selection_create(const struct profile *profile,
				   const struct filter *filter);
struct selection *selection_of_tick(const struct profile *profile, u64 tick);
void selection_destroy(struct selection *sel);
DEFINE_DESTROY(selection)

static inline struct thread_load selection_load(const struct selection *sel,
						u32 thread)
{
	return thread_load(sel->idle, thread, sel->first_tick, sel->end_tick);
}

/* Leaves in any run only the frames that the filter asks for. */
void selection_trim(const struct selection *sel, struct run *run);

struct run_cursor {
	/* Cut to the time range and to one name; only the selected frames. */
	struct run run;
	/* The run that it is part of, as recorded. */
	struct run whole;

	const struct selection *sel;
	u32 thread;
	u32 last_thread;
	u32 index;
	u64 tick;
};

struct run_cursor selection_runs(const struct selection *sel);
struct run_cursor selection_thread_runs(const struct selection *sel, u32 thread);
bool run_cursor_next(struct run_cursor *cursor);

/* Declares @cursor and steps it thread by thread, each in order of time. */
#define for_each_run(sel, cursor)                            \
	for (struct run_cursor cursor = selection_runs(sel); \
	     run_cursor_next(&cursor);)

#define for_each_thread_run(sel, thread, cursor)                            \
	for (struct run_cursor cursor = selection_thread_runs(sel, thread); \
	     run_cursor_next(&cursor);)

#endif
