/* SPDX-License-Identifier: GPL-2.0 */
/* Runs work that may block for ever on other threads, and waits for it. */
#ifndef SAMPCTL_UTIL_JOB_H
#define SAMPCTL_UTIL_JOB_H

#include <glib.h>
#include <stdatomic.h>
#include <time.h>

#include "util/types.h"

/*
 * A job may never end, since it needs a lock or a file system of the target, so
 * nobody joins its thread. A job is the first member of a GLib atomic
 * reference-counted box: the last job_put() frees the whole box.
 */
struct job {
	void (*run)(struct job *job);
	GDestroyNotify clear;
	bool opens_files; /* Of the target, which may be on a FUSE mount that hangs. */
	int done; /* Atomic. Once it is set, the results can be read. */

	/* The rest belongs to job.c, under its lock. */
	enum {
		JOB_NEW,
		JOB_QUEUED,
		JOB_RUNNING
	} stage;
	GList link; /* In the list of its stage. */
	pid_t tid;
	clockid_t cpu_clock;
	u64 resource; /* See job_needs(). */
	u64 resource_ns; /* Since when it has needed that. */
	bool given_up;
};

/* What a job needs at first: the locks of some process, above all mmap_lock. */
#define JOB_PROCESS_LOCKS 0

/* If thousands are queued, the oldest is marked as done without being run. */
void job_start(struct job *job);

/*
 * Called by a running job, to say what it may block on from here on. @resource is
 * any number that stands for a file system. Returns false if several jobs are
 * stuck on it already: the job should then fail.
 */
bool job_needs(struct job *job, u64 resource);
u64 job_resource(struct job *job);

/* False after a wait that gave up only if no worker was free, and none could be added. */
bool job_has_begun(struct job *job);
#define NO_WORKER "too many threads of sampctl are blocked already"

void *job_get(struct job *job);
void job_put(struct job *job);

static inline bool job_done(struct job *job)
{
	return g_atomic_int_get(&job->done);
}

/*
 * Starts the job if need be, and returns whether it is done. Gives up once it has
 * been blocked for a second, and then never waits for it again. Time that is lost
 * so is taken from one budget, and the less is left, the sooner a wait gives up.
 * There is only one waiter.
 */
bool job_wait(struct job *job);

/* The same, but with no time limit until jobs_interrupt() is called. */
bool job_wait_interruptible(struct job *job);

/* How many have begun and not ended. Most are blocked, if there are many. */
u32 jobs_running(void);

extern atomic_uint job_interruptions;

/* Safe in a signal handler. */
static inline void jobs_interrupt(void)
{
	job_interruptions++;
}

/* Every other thread calls this, so that signals reach the main thread. */
void block_signals(void);

#endif
