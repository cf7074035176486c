/* SPDX-License-Identifier: GPL-2.0 */
/* Tells a thread with nothing to do from one that is held up. */
#ifndef SAMPCTL_PROFILE_IDLE_H
#define SAMPCTL_PROFILE_IDLE_H

#include "profile/profile.h"

/*
 * A thread with nothing to do sleeps just as one that is held up does. Where the
 * catalogue cannot tell them apart by names, other evidence is weighed here.
 * Without any, a wait is of unknown class. docs/waits.md gives the rules.
 */

/* What decided the class, where a reader needs to be told. */
enum grounds {
	GROUNDS_PLAIN,
	GROUNDS_BELOW_IDLE_POINT,
	GROUNDS_HANDED_ON, /* Its waiters wake each other, as those of a lock do. */
	GROUNDS_DEPTH_ALONE, /* Idle, but only since it is in the thread's first function. */
	GROUNDS_UNANSWERED, /* An event loop has a request out, and serves others. */
	GROUNDS_JUST_SENT, /* Idle, if what the loop has just sent was no request. */
	GROUNDS_CHILD, /* Its call names no child, but it has one that is at work. */
	GROUNDS_IDLE_PEER, /* It is owed nothing, and its peer waits for work. */
	GROUNDS_NO_ROLE, /* The finders could not learn what its descriptor is for. */
	/* Unknown, but only a lone background thread of a server that is idle. */
	GROUNDS_MINOR,
};

struct judgement {
	enum wait_class class;
	enum grounds grounds;
};

/* It is good until the profile's next record. */
struct idle_judge;

struct idle_judge *idle_judge_create(const struct profile *profile);
void idle_judge_destroy(struct idle_judge *judge);

/* Of a whole run that waits. */
struct judgement run_judge(struct idle_judge *judge, const struct run *run);

static inline bool judgement_is_calm(struct judgement judgement)
{
	return judgement.class == WAIT_IDLE || judgement.grounds == GROUNDS_MINOR;
}

/* Of any whole run. */
static inline bool run_awaits_work(struct idle_judge *judge, const struct run *run)
{
	return run_waits(run) && judgement_is_calm(run_judge(judge, run));
}

/* The fact that names the child of a run with GROUNDS_CHILD. */
const struct fact_record *run_watched_child(struct idle_judge *judge,
					    const struct run *run);

/* A thread's samples in a range of ticks. Lost ones are in none of these. */
struct thread_load {
	u64 samples;
	u64 on_cpu; /* Running or runnable. */
	u64 held_up; /* In any wait that is not for work. */
};

struct thread_load thread_load(struct idle_judge *judge, u32 thread,
			       u64 first_tick, u64 end_tick);

/* Whether it does nothing but wait for work. */
bool load_is_idle(struct thread_load load);

/* The same, but for a few small jobs: like a thread of a pool with little load. */
bool load_is_quiet(struct thread_load load);

#endif
