/* SPDX-License-Identifier: GPL-2.0 */
/* What was so at a tick. No filter applies here. */
#ifndef SAMPCTL_PROFILE_TIMELINE_H
#define SAMPCTL_PROFILE_TIMELINE_H

#include "profile/fact_table.h"
#include "profile/profile.h"

/* When the tick's period began: ns since the start, pauses included. */
u64 tick_time_ns(const struct profile *profile, u64 tick);
/* The first tick whose period begins at or after @time_ns. */
u64 tick_at_time(const struct profile *profile, u64 time_ns);
/* The ticks from @first to @end, less those that a flight recorder dropped. */
u64 recorded_ticks(const struct profile *profile, u64 first, u64 end);
/* The time that @samples stand for. */
double samples_seconds(const struct profile *profile, u64 samples);

u64 thread_end_tick(const struct profile *profile, u32 thread);
/* A string. Past the thread's end, its last name. */
u32 thread_name_at(const struct profile *profile, u32 thread, u64 tick);
/* The first tick after @tick at which it has another name, or UINT64_MAX. */
u64 thread_next_rename(const struct profile *profile, u32 thread, u64 tick);
bool thread_runs_main(const struct profile *profile, u32 thread);
/* The thread that had @tid at @tick, or 0. */
u32 thread_by_tid(const struct profile *profile, u32 tid, u64 tick);

/* The index of the thread's first run that ends after @tick. */
u32 thread_run_index(const struct profile *profile, u32 thread, u64 tick);
/* A whole run, under the name that it began with. False past the last. */
bool thread_run(const struct profile *profile, u32 thread, u32 index,
		struct run *run);
/* The whole run that covers @tick, under the name of that tick. */
bool thread_run_at(const struct profile *profile, u32 thread, u64 tick,
		   struct run *run);

/*
 * The gaps of a flight recorder cut a long wait into several whole runs. These
 * tell whether @run is a later part, and find the last, which has the length.
 */
bool run_resumes_wait(const struct profile *profile, const struct run *run);
struct run run_last_part(const struct profile *profile, const struct run *run);

/* The index of the resource's first hold that ends after @tick. */
u32 resource_hold_index(const struct profile *profile, u32 resource, u64 tick);
/* NULL if no hold record covers @tick. */
const struct thread_ref *resource_holder_at(const struct profile *profile,
					    u32 resource, u64 tick);

/*
 * What the finders knew of a whole run by its end. For a run that is no wait,
 * that is what they knew of its process's use of the CPU and of memory.
 */
struct fact_set run_facts(const struct profile *profile, const struct run *run);

/*
 * How long a whole run lasted, or has so far. A wait is timed by the clock,
 * and may be older than the session; anything else by its samples.
 */
u64 run_length_ns(const struct profile *profile, const struct run *run);

/* Frees the runs, holds and facts that ended before @tick: for a live view. */
void profile_forget(struct profile *profile, u64 tick);

#endif
