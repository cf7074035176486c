/* SPDX-License-Identifier: GPL-2.0 */
/* Adds up like waits, and decides when they are worth a question to the finders. */
#ifndef SAMPCTL_COLLECT_TOPICS_H
#define SAMPCTL_COLLECT_TOPICS_H

#include "collect/thread_table.h"
#include "netlink/session.h"
#include "waits/catalogue.h"
#include "waits/finders/search.h"

#define MAX_TOPIC_PARTIES 12

/* What the threads of a topic spend a sample on. */
enum activity {
	ACTIVITY_WAITING,
	ACTIVITY_RUNNING,
	ACTIVITY_FAULTING, /* Running, in a page fault or in reclaim. */
	ACTIVITY_READY,
	NR_ACTIVITIES,
};

/*
 * What one question is about: the waits of a process that have one kind, and one
 * resource or volume; or, with no kind, that process's use of the CPU.
 */
struct topic {
	struct {
		const void *kind;
		u64 tgid;
		u32 resource;
		/* In place of the resource: a poll's user stack, or a file's volume. */
		u32 detail;
	} key;
	/* These two stand still from topics_due() to topics_answer(). */
	struct question question;
	struct fact_record about; /* The fields that all its facts share. */

	/* The rest is private. */
	u32 nr_threads; /* Live threads that point here. */
	u64 samples[NR_ACTIVITIES]; /* Since @first_tick. */
	u64 first_tick;
	u64 active_ns; /* When it last had a sample. */
	u64 wait_began_ns; /* Of the oldest wait that goes on, or 0. */
	const struct member *example; /* Its thread. */
	bool has_unreviewed; /* Younger waits may go on too. */
	u64 longest_ns; /* Of the waits that have ended since it was asked. */
	u64 usual_ns; /* The same for the time before, back to the ask before. */
	u64 asked_ns; /* 0: never. */
	u64 interval_ns;
	u32 asked_finders;
	u32 digest; /* Of the latest answer; 0 if that was "nothing". */
	u32 culprit; /* The first thread that it named. */
	u32 parties[MAX_TOPIC_PARTIES]; /* The processes that the answer said to follow. */
	u32 nr_parties;
	u64 latest_began_ns; /* Of its latest wait. */
	bool awaits_work; /* By the latest answer. */
	bool outside;
	bool certain; /* Its kind of wait is never for work... */
	bool likely_idle; /* ...or nearly always. */
	bool throttled;
	bool parked; /* No drain looks at it until one of its threads changes. */
	bool pending;
	bool cut_short; /* Of the answer that has just come. */
};

struct topics;

struct topics *topics_create(u32 nr_cpus);
void topics_destroy(struct topics *topics);
DEFINE_DESTROY(topics)

/*
 * Before the first capture. Where many programs are sampled most waits are idle, and
 * those are asked about once, if at all.
 */
void topics_set_scope(struct topics *topics, enum scope scope);

/*
 * @live has a new capture, which is in its run. If that is of a wait, @kind tells
 * it from other kinds and @finders suit it. If not, it may be @faulting.
 */
struct capture_class {
	const void *kind;
	u32 finders;
	bool faulting;
	u32 volume; /* If set, the waits for all its files are one topic. */
	enum wait_class wait_class;
	bool certain; /* No evidence can overrule that class. */
};

void topics_capture(struct topics *topics, const struct live_thread *live,
		    const struct event *event, struct capture_class class);

/* The wait of @live's latest capture is for a page of @file. */
void topics_page(struct topics *topics, const struct live_thread *live,
		 const struct event_file *file);

/* Whether the finders have said that waits like @live's latest are for work. */
bool topics_awaits_work(const struct topics *topics,
			const struct live_thread *live);

/* @live has had this run, or has begun it. */
void topics_run(struct topics *topics, const struct live_thread *live,
		const struct event *event, const struct run_record *run);

/* Its open run has ended at its end_tick. */
void topics_close(struct topics *topics, const struct live_thread *live);
void topics_exit(struct topics *topics, const struct live_thread *live);

/* Whether a thread with this id has had samples, and still lives. */
bool topics_has_thread(const struct topics *topics, u32 tid);
u32 topics_nr_outside(const struct topics *topics);

struct ask_limits {
	u32 most;
	bool spare; /* There is credit for more than the surest trouble. */
	bool repeats; /* Else only topics that have never been asked about. */
	/* How long ago the drain was, if later ones are waiting to be read. */
	u64 lag_ns;
};

/*
 * After each drain: the topics to ask about now, the most pressing first. Each is
 * left alone until its answer.
 */
GPtrArray *topics_due(struct topics *topics, const struct session_status *status,
		      struct ask_limits limits);

/* Takes struct finder_fact. Returns whether they are worth recording. */
bool topics_answer(struct topics *topics, struct topic *topic,
		   const GPtrArray *facts);

#endif
