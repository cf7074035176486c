/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state behind topics.h: the topics, and the live threads that count for them.
 * Only the main thread touches it.
 */
#ifndef SAMPCTL_COLLECT_TOPIC_TABLE_H
#define SAMPCTL_COLLECT_TOPIC_TABLE_H

#include "collect/topic.h"
#include "waits/catalogue.h"
#include "waits/finders.h"

#define MAX_TOPICS 8192

/* One wait matters once it has lasted so long. */
#define LASTING_NS (20 * NSEC_PER_MSEC)

/* The time from one question about a topic to the next. */
#define MIN_INTERVAL_NS (200 * NSEC_PER_MSEC)
#define FIRST_INTERVAL_NS (2 * NSEC_PER_SEC)
#define MAX_INTERVAL_NS (32 * NSEC_PER_SEC)
#define BACK_OFF 4

/* Each of these waits may be for another party than the one before. */
#define FICKLE_FINDERS (FIND_FILE_LOCK | FIND_CHILD)

/* A live thread. */
struct member {
	u32 tid;
	u32 tgid;
	bool outside;
	bool faulting;
	struct topic *process;
	struct topic *wait; /* Of its latest capture, if that has finders. */
	struct question *question; /* These two describe that capture. */
	struct fact_record about;
	/* Of that wait; idle if a finder says whom it is for. */
	enum wait_class wait_class;
	bool blocked; /* It counts in @nr_blocked. */
	bool open_wait; /* Its open run is a wait, with finders or without. */

	/* Its open run, if it counts for a topic. */
	struct topic *open;
	enum activity activity;
	u64 counted_tick;
	u64 began_ns;
};

struct topics {
	GHashTable *topics; /* A set that owns them. */
	GHashTable *unparked;
	GQueue deferred; /* Parked until there is credit to ask about them, the latest first. */
	GHashTable *members; /* By live thread. */
	GHashTable *reviewed; /* The members that the next drain looks at. */
	GHashTable *by_tid;
	GHashTable *exited; /* The ids of those that have since the latest drain. */
	GHashTable *awaited; /* The outside processes that facts lead to just now. */
	u64 held_up_ns; /* When a wait may last have been for any other outsider. */
	bool review_all; /* A topic needs a new example from among the others. */
	u32 nr_blocked; /* Threads of the target that are in a blocked wait now. */
	u32 origin; /* The process of the target that was last asked about. */
	enum scope scope;
	u32 nr_cpus;
	u32 nr_outside;
	u32 nr_processes_asked;

	/* As of the latest drain. */
	u64 tick;
	u64 time_ns;
	u64 period_ns;
	u64 total_ns;
};

/* Whether many programs are sampled: the machine, a cgroup or a name. */
static inline bool topics_are_wide(const struct topics *t)
{
	return t->scope != SCOPE_PROCESSES;
}

/* An empty set for @topics. */
GHashTable *topic_set_create(void);

/* Counts @member among a topic's threads. Returns NULL if there is no room for a new one. */
struct topic *topics_join(struct topics *t, const struct member *member,
			  const void *kind, u32 resource, u32 detail);

/* Undoes topics_join(), and clears the pointer, which may be NULL already. */
void topics_leave(struct topics *t, struct topic **topic);

/* Has the drains look at @topic again. It may be NULL. */
void topics_unpark(struct topics *t, struct topic *topic);

/* Counts the samples of @member's open run, up to @end_tick, for its topic. */
void topics_extend_run(struct topics *t, struct member *member, u64 end_tick);

/* Makes @member's latest capture the subject of the next question, if none is pending. */
void topic_take_example(struct topic *topic, const struct member *member);

#endif
