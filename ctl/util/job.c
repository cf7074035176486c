// SPDX-License-Identifier: GPL-2.0
/* Runs jobs on GLib thread pools, and tells stuck from slow by CPU time. */
#include "util/job.h"

#include <pthread.h>
#include <signal.h>

#include "util/clock.h"

#define MAX_WORKERS 32
#define MAX_QUEUED_SECONDS 3
#define MAX_RUNNING_SECONDS 30

static GMutex job_lock;
static GCond job_finished;

atomic_uint job_interruptions;

void block_signals(void)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
}

void *job_get(struct job *job)
{
	return job ? g_atomic_rc_box_acquire(job) : NULL;
}

void job_put(struct job *job)
{
	if (job)
		g_atomic_rc_box_release_full(job, job->clear);
}

static void work(void *data, void *unused G_GNUC_UNUSED)
{
	struct job *job = data;

	block_signals();
	g_mutex_lock(&job_lock);
	job->started = !pthread_getcpuclockid(pthread_self(), &job->cpu_clock);
	g_mutex_unlock(&job_lock);

	job->run(job);

	g_mutex_lock(&job_lock);
	g_atomic_int_set(&job->done, true);
	g_cond_broadcast(&job_finished);
	g_mutex_unlock(&job_lock);
	job_put(job);
}

/*
 * GLib starts a helper thread here, which inherits the caller's signal mask.
 * Block all signals meanwhile, or that thread could take one.
 */
static void *create_pool(void *workers)
{
	GThreadPool *pool;
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	block_signals();
	/* Each new process brings a burst of jobs, and a thread costs more than a job. */
	g_thread_pool_set_max_unused_threads(MAX_WORKERS);
	pool = g_thread_pool_new(work, NULL, GPOINTER_TO_INT(workers), FALSE,
				 NULL);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return pool;
}

static void enqueue(GOnce *pool, int workers, struct job *job)
{
	g_thread_pool_push(g_once(pool, create_pool, GINT_TO_POINTER(workers)),
			   job_get(job), NULL);
}

void job_start(struct job *job)
{
	static GOnce pool = G_ONCE_INIT;

	enqueue(&pool, MAX_WORKERS, job);
}

static bool wait_a_second(struct job *job)
{
	s64 deadline = g_get_monotonic_time() + G_USEC_PER_SEC;

	while (!job_done(job) &&
	       g_cond_wait_until(&job_finished, &job_lock, deadline))
		;
	return job_done(job);
}

static u64 cpu_time(const struct job *job)
{
	return job->started ? clock_ns(job->cpu_clock) : 0;
}

bool job_wait(struct job *job)
{
	if (job_done(job) || job->given_up)
		return job_done(job);

	/* A job may just be slow: keep waiting while it uses CPU time. */
	g_mutex_lock(&job_lock);
	for (int second = 1; second <= MAX_RUNNING_SECONDS; second++) {
		u64 before = cpu_time(job);

		if (wait_a_second(job))
			break;
		if (job->started ? cpu_time(job) == before :
				   second >= MAX_QUEUED_SECONDS)
			break;
	}
	g_mutex_unlock(&job_lock);
	job->given_up = true;
	return job_done(job);
}

bool job_run_interruptible(struct job *job)
{
	static GOnce pool = G_ONCE_INIT;
	unsigned int before = job_interruptions;

	enqueue(&pool, 1, job);
	g_mutex_lock(&job_lock);
	while (!wait_a_second(job) && job_interruptions == before)
		;
	g_mutex_unlock(&job_lock);
	return job_wait(job);
}
