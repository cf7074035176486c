/* SPDX-License-Identifier: GPL-2.0 */
/* Follows waits to their roots. */
#ifndef SAMPCTL_ANALYSIS_CHAINS_H
#define SAMPCTL_ANALYSIS_CHAINS_H

#include "analysis/graph.h"
#include "analysis/wait.h"

/*
 * Follows waits to their roots, tick by tick. The result is a tree under each
 * wait, in which links (who was waited for) and activities (what they were
 * doing at those very ticks) alternate. Every count in it is of samples of the
 * waiters at its top.
 */

#define CHAIN_MAX_LENGTH 16

/*
 * A tree can have a branch for each sample. So past this many samples, those of
 * the largest waits are followed only at a random subset, which stands for all.
 */
#define CHAIN_MAX_FOLLOWED 25000

struct link {
	struct link_key {
		struct blame *from;
		struct role role;
		u16 relation;
		u16 waker_kind;
		u32 followed; /* Else the link is only the @waker of a struct blame. */
	} key;
	const struct fact_record *fact; /* The latest that gave this link, if any. */
	struct wait *wait;
	const struct activity *via; /* NULL for the first link of a chain. */
	struct most_common thread_id; /* A tid and a name. */
	struct most_common wake_stacks; /* Kernel and user. */
	u64 samples;
	u64 root_samples; /* Those for which the chain ends here. */
	u64 seen; /* Of @samples, those at which the thread was sampled. */
	u64 root_seen; /* The same, of @root_samples. */
	bool deadlock;
	bool returns; /* To a thread that the chain has passed. */
	struct activity *activity; /* The commonest; NULL if never sampled. */
	struct activity *root_activity;
};

struct activity {
	struct activity_key {
		struct link *link;
		u32 state;
		u16 kind;
		u16 resource_kind;
		u32 syscall;
		u32 site;
	} key;
	struct most_common stacks; /* Kernel and user. */
	struct most_common resource; /* With the flags of the run. */
	struct run longest; /* Whole, as recorded. */
	bool idle; /* @longest waits for work. */
	u64 samples;
	u64 root_samples;
	struct blame blame;
};

struct chains {
	struct groups *groups;
	struct graph graph;
	struct intern *links;
	struct intern *activities;
	struct intern *pair_counts;
	GPtrArray *waits; /* Those with a holder or a waker. */
	bool estimated; /* Some of them are. */
	u64 deadlock_tick; /* The last at which a cycle was met, if @deadlock. */
	bool deadlock;
};

/* Add the runs that wait, then finish it once. */
struct chains *chains_create(struct groups *groups);
void chains_destroy(struct chains *chains);

void chains_add(struct chains *chains, struct wait *wait,
		const struct run_cursor *cursor);
void chains_finish(struct chains *chains);

/* A limit or a device goes by its name and its scope, as a thread by its role. */
struct role edge_role(struct groups *groups, const struct edge *edge, u64 tick);

/* A run that stands for the activity: its commonest stacks and resource. */
struct run activity_example(const struct activity *activity);

/* The link after @link, if most of the waiting there goes on by it. Else NULL. */
const struct link *link_onward(const struct link *link);

/* The last link of the wait's main chain, or NULL if it has none. */
const struct link *wait_last_link(const struct wait *wait);

/* The longest of the runs that @link leads from. */
static inline const struct run *link_source(const struct link *link)
{
	return link->via ? &link->via->longest : &link->wait->longest;
}

static inline bool link_is_thread(const struct link *link)
{
	return link->key.waker_kind == WAKER_THREAD;
}

#endif
