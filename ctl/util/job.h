/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_UTIL_JOB_H
#define SAMPCTL_UTIL_JOB_H

#include <glib.h>
#include <stdatomic.h>
#include <time.h>

#include "util/types.h"

/*
 * Work that may never end, since it needs a lock or a file system of the target.
 * It is done on another thread, which nobody joins. A job is the first member
 * of a GLib atomic box, so that whoever is last frees it.
 */
struct job {
	void (*run)(struct job *job);
	GDestroyNotify clear;
	int done; /* Atomic. Once it is set, the results can be read. */
	bool started; /* Under job_lock, as is @cpu_clock. */
	clockid_t cpu_clock;
	bool given_up; /* The waiter's. */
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
 * Starts the job, ahead of any that are stuck, and waits for as long as it takes.
 * Only if jobs_interrupt() comes meanwhile does it give up as job_wait() does.
 */
bool job_run_interruptible(struct job *job);

extern atomic_uint job_interruptions;

/* Safe in a signal handler. */
static inline void jobs_interrupt(void)
{
	job_interruptions++;
}

/* Signals are for the main thread. */
void block_signals(void);

#endif
