/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers the evidence on each place at which the threads of a process wait. */
#ifndef SAMPCTL_PROFILE_WAIT_SITES_H
#define SAMPCTL_PROFILE_WAIT_SITES_H

#include "profile/profile.h"
#include "util/intern.h"

struct wait_site {
	struct wait_site_key {
		u32 tgid;
		u32 name; /* A hash of the threads' name, less its digits. */
		u32 stack;
		u32 kind;
	} key;
	u32 nr_threads;
	u32 last_thread;
	u64 samples;
	u64 longest_ns;
	u64 woken; /* Samples of the waits that a thread ended... */
	u64 handed_on; /* ...and that a thread ended which waits here too. */
	u64 timed_out;
	u64 after_io; /* Of those that a completed request to a disk ended. */
	bool shared; /* Two threads waited here for one object at once. */
	bool main_thread; /* The thread that runs main() waits here. */
	bool pool_name;

	/* The rest is from the stack. */
	u32 depth; /* How many frames are the program's, less wrappers of the wait. */
	bool named; /* The innermost of those has a name. */
	bool in_library; /* That one is not in the program's own binary. */
	bool opaque; /* That one is an interpreter's. */
	bool work_words; /* Its name, or the resource's, speaks of waiting for work. */

	/* These two are for idle.c to set. */
	bool idle_point; /* Threads may be waiting for work here. */
	bool below_idle_point;
};

struct wait_sites;

struct wait_sites *wait_sites_create(const struct profile *profile);
void wait_sites_destroy(struct wait_sites *sites);

/* Of a whole run that is sleeping. Never NULL. */
struct wait_site *wait_site_of(struct wait_sites *sites, const struct run *run);

/*
 * A thread's idle point is the wait at the top of its work loop. This marks each
 * site that such a loop reaches by another of its calls, and that is deeper.
 */
void wait_sites_find_deeper(struct wait_sites *sites);

#endif
