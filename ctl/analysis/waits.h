/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_ANALYSIS_WAITS_H
#define SAMPCTL_ANALYSIS_WAITS_H

#include "analysis/chains.h"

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

struct waits {
	struct groups *groups;
	struct chains *chains;
	GPtrArray *ranked; /* The likeliest problem first. */
	GPtrArray *deadlocks; /* As from deadlocks_at(). */

	struct intern *causes;
	struct intern *table;
	struct intern *pair_counts;
};

/* Covers each run that is blocked or throttled. */
struct waits *waits_create(const struct selection *sel);
void waits_destroy(struct waits *waits);
DEFINE_DESTROY(waits)

/* A run that stands for the wait: its commonest stacks and resource. */
struct run wait_example(const struct wait *wait);

/* When its longest began: before the session, if negative. */
s64 wait_longest_since(const struct profile *profile, const struct wait *wait);

#endif
