/* SPDX-License-Identifier: GPL-2.0 */
/* One row of the waits: what a group of threads waits for, and where. */
#ifndef SAMPCTL_ANALYSIS_WAIT_H
#define SAMPCTL_ANALYSIS_WAIT_H

#include "analysis/groups.h"
#include "util/most_common.h"

struct link;

/* The commonest links from a wait or an activity, or NULL. */
struct blame {
	struct link *next; /* The one by which the chain goes on. */
	struct link *holder; /* Of those that were read from the lock. */
	struct link *waker; /* What ended the wait, even if it only handed a lock on. */
};

/* A group's waits for one thing: one resource, one line, or one trouble of a disk. */
struct cause {
	struct cause_key {
		const struct group *group;
		const struct frame *site;
		u32 resource;
		u16 kind;
		u8 class;
		u8 state;
	} key;
	struct tally tally;
	double weight; /* Of its waits together. */
};

/*
 * A group's waits of one kind with one user stack or, without any, one kernel
 * stack. What they wait on may differ.
 */
struct wait {
	struct wait_key {
		const struct group *group;
		u32 site;
		u32 syscall;
		u8 kind;
		u8 resource_kind;
		u8 state;
		u8 mode; /* RUN_READER or RUN_WRITER. */
		u16 class;
		u16 grounds;
	} key;
	struct cause *cause;
	u8 kind; /* As in the key, unless its wakers tell more. */
	struct judgement judgement; /* The same, unless its chain tells more. */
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
	GArray *part_lengths; /* The same, of each part that gaps cut a wait into. */
	u64 typical_part_ns;
	u64 longest_ns;
	struct run longest;
	u64 age_ns; /* Of the oldest that had not ended at the end, or 0. */
	bool old; /* That wait began before the session. */

	u64 timed_out; /* Waits that a timer ended. */
	u64 dormant; /* Samples of waits that lasted the whole session. */
	bool idle; /* The class of @judgement is WAIT_IDLE. */
	bool deadlock; /* For a lock in a cycle... */
	bool in_cycle; /* ...and not merely caught behind it. */
	double weight; /* Samples, discounted for how little they suggest. */
};

static inline const struct wait_kind *wait_kind(const struct wait *wait)
{
	return &wait_kinds[wait->kind];
}

/* Whether a parent waits for its child, by its call or by inference. */
static inline bool wait_is_for_child(const struct wait *wait)
{
	return wait->judgement.grounds == GROUNDS_CHILD ||
	       (wait_kind(wait)->evidence == BY_CHILD && !wait->idle);
}

#endif
