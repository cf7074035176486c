/* SPDX-License-Identifier: GPL-2.0 */
/* The waits that one question to the finders is about. */
#ifndef SAMPCTL_COLLECT_TOPIC_H
#define SAMPCTL_COLLECT_TOPIC_H

#include "recording/record.h"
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

	/* The rest belongs to the files that include topic_table.h. */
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
	GList in_line; /* Its place among the deferred, if .data is set. */
	bool pending;
	bool cut_short; /* Of the answer that has just come. */
};

#endif
