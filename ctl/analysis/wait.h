/* SPDX-License-Identifier: GPL-2.0 */
/* One row of the waits: what a group of threads waits for, and where. */
#ifndef SAMPCTL_ANALYSIS_WAIT_H
#define SAMPCTL_ANALYSIS_WAIT_H

#include "analysis/groups.h"
#include "util/most_common.h"

struct link;

/* The commonest of each kind of link from a wait or an activity, or NULL. */
struct blame {
	struct link *holder;
	struct link *waker;
};

/* A group's waits for one thing, from wherever in the program. */
struct cause {
	struct cause_key {
		const struct group *group;
		u32 resource; /* 0 for the many that each matter little. */
		u32 kind;
		u32 syscall;
		u32 state;
	} key;
	struct tally tally;
	double weight; /* Of its waits together. */
};

/* The waits of one cause with one user stack or, without any, kernel stack. */
struct wait {
	struct wait_key {
		struct cause *cause;
		u32 site;
		u32 mode; /* RUN_READER or RUN_WRITER. */
	} key;
	u32 id;
	const struct group *group;
	u32 nr_threads;
	u32 last_thread;
	struct tally tally;
	struct most_common stacks; /* Kernel and user. */
	struct most_common resource;
	struct most_common quality;

	struct blame blame;
	GArray *spans; /* Private to chains.c, as is @linked. */
	u64 linked;
	bool estimated; /* @blame comes from a subset of its samples. */

	GArray *lengths; /* Of each sampled wait, in ns. */
	u64 typical_ns; /* The median. */
	u64 longest_ns;
	struct run longest;
	u64 age_ns; /* Of the oldest that had not ended at the end, or 0. */
	bool old; /* That one began before the session. */

	u64 awaiting; /* Samples that wait for work. */
	u64 dormant; /* Samples of threads that did nothing else. */
	bool idle; /* No sign of a problem. */
	bool deadlock; /* For a lock in a cycle... */
	bool in_cycle; /* ...and not merely caught behind it. */
	double weight; /* Samples, discounted for how little they suggest. */
};

#endif
