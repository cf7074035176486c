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
	int done; /* Atomic. Once it is set, the results can be read. */
	bool started; /* Under job_lock, as is @cpu_clock. */
	clockid_t cpu_clock;
	bool given_up; /* Used only by the thread that waits. */
};

void job_start(struct job *job);
void *job_get(struct job *job);
void job_put(struct job *job);

static inline bool job_done(struct job *job)
{
	return g_atomic_int_get(&job->done);
}

/*
 * Returns whether the job is done. Gives up once it has been blocked for a
 * second, and then never waits for it again. There is only one waiter.
 */
bool job_wait(struct job *job);

/*
 * Starts the job on a thread that no job_start() job can hold up, and waits
 * without a time limit. If jobs_interrupt() is called meanwhile, goes on as
 * job_wait() does.
 */
bool job_run_interruptible(struct job *job);

extern atomic_uint job_interruptions;

/* Safe in a signal handler. */
static inline void jobs_interrupt(void)
{
	job_interruptions++;
}

/* Every other thread calls this, so that signals reach the main thread. */
void block_signals(void);

#endif
