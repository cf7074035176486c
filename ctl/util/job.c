// SPDX-License-Identifier: GPL-2.0
/* Runs jobs on threads, replaces those that block, and rations waiting for them. */
#include "util/job.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/helper_process.h"

#define WORKER_STACK_SIZE (256 << 10)
#define MAX_WORKERS 2048
#define MAX_QUEUED 16384
/* So many workers are kept, not counting those whose job is late. */
#define NR_WORKERS 4
#define LATE_NS (20 * NSEC_PER_MSEC)
#define STUCK_NS NSEC_PER_SEC
#define MAX_STUCK_ON_RESOURCE 8

/* The budget for waiting in vain. It grows back by 2% of the time that passes. */
#define MAX_BUDGET_NS (2 * NSEC_PER_SEC)
#define BUDGET_REFILL 50
/* What a job still gets when the budget is spent, by what its resource has done. */
#define STUCK_PATIENCE_NS (3 * NSEC_PER_MSEC)
#define UNKNOWN_PATIENCE_NS (25 * NSEC_PER_MSEC)
#define PROVEN_PATIENCE_NS (500 * NSEC_PER_MSEC)
/*
 * How often a job is looked at. It is short also for the sake of a virtual clock that
 * leaps to the next timer whenever the guest waits for its host.
 */
#define LOOK_INTERVAL_NS NSEC_PER_MSEC
#define MAX_WAIT_NS (30 * NSEC_PER_SEC)
#define PROVEN_BITS 8

/* GLib's pools cannot run a job out of turn, nor tell a blocked thread from a busy one. */
static struct {
	GMutex lock; /* Guards all of this. */
	GCond work;
	GCond finished;
	GQueue queued;
	GQueue running; /* Newest first. */
	u32 nr_workers;
	u64 proven[1 << PROVEN_BITS]; /* Resources on which a job has ended. */
	u64 budget_ns;
	u64 refilled_ns;
} pool = { .budget_ns = MAX_BUDGET_NS };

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

static u64 *proven_slot(u64 resource)
{
	return &pool.proven[hash_bits(resource, PROVEN_BITS)];
}

static u32 nr_idle(void)
{
	return pool.nr_workers - pool.running.length;
}

/* The waiter has to watch the helper process, as the worker only sleeps meanwhile. */
static void run_as_helper(void *data)
{
	struct job *job = data;

	g_mutex_lock(&pool.lock);
	job->tid = getpid();
	clock_getcpuclockid(job->tid, &job->cpu_clock);
	g_mutex_unlock(&pool.lock);
	job->run(job);
}

/* Drops the lock meanwhile. */
static void run_next(void)
{
	struct job *job = g_queue_pop_head_link(&pool.queued)->data;

	g_queue_push_head_link(&pool.running, &job->link);
	job->stage = JOB_RUNNING;
	job->tid = gettid();
	job->resource_ns = now_ns();
	pthread_getcpuclockid(pthread_self(), &job->cpu_clock);
	g_mutex_unlock(&pool.lock);

	if (!job->opens_files || !fuse_may_be_mounted() ||
	    !run_in_helper_process(run_as_helper, job))
		job->run(job);

	g_mutex_lock(&pool.lock);
	*proven_slot(job->resource) = job->resource;
	g_queue_unlink(&pool.running, &job->link);
	g_atomic_int_set(&job->done, true);
	g_mutex_unlock(&pool.lock);
	g_cond_broadcast(&pool.finished);
	job_put(job);
	g_mutex_lock(&pool.lock);
}

static void *work(void *unused)
{
	g_mutex_lock(&pool.lock);
	while (pool.queued.length || nr_idle() <= NR_WORKERS) {
		if (pool.queued.length)
			run_next();
		else
			g_cond_wait(&pool.work, &pool.lock);
	}
	pool.nr_workers--;
	g_mutex_unlock(&pool.lock);
	return unused;
}

static bool add_worker(void)
{
	pthread_attr_t attr;
	pthread_t thread;
	sigset_t mask;
	int error;

	if (pool.nr_workers == MAX_WORKERS)
		return false;
	pthread_attr_init(&attr);
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&attr, WORKER_STACK_SIZE);
	/* The thread inherits the mask, and so never takes a signal. */
	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	block_signals();
	error = pthread_create(&thread, &attr, work, NULL);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	pthread_attr_destroy(&attr);
	pool.nr_workers += !error;
	return !error;
}

static void enqueue(struct job *job)
{
	job->stage = JOB_QUEUED;
	job->link.data = job_get(job);
	g_queue_push_tail_link(&pool.queued, &job->link);
}

void job_start(struct job *job)
{
	struct job *dropped = NULL;
	const struct job *busy;

	g_mutex_lock(&pool.lock);
	enqueue(job);
	if (pool.queued.length > MAX_QUEUED) {
		dropped = g_queue_pop_head_link(&pool.queued)->data;
		g_atomic_int_set(&dropped->done, true);
	}
	busy = g_queue_peek_nth(&pool.running, NR_WORKERS - 1);
	if (!nr_idle() && (!busy || now_ns() - busy->resource_ns > LATE_NS))
		add_worker();
	g_mutex_unlock(&pool.lock);
	g_cond_signal(&pool.work);
	job_put(dropped);
}

static u32 nr_stuck_on(u64 resource)
{
	u64 now = now_ns();
	u32 count = 0;

	for (const GList *link = pool.running.head; link; link = link->next) {
		const struct job *job = link->data;

		count += job->resource == resource &&
			 (job->given_up || now - job->resource_ns > STUCK_NS);
	}
	return count;
}

bool job_needs(struct job *job, u64 resource)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pool.lock);

	if (resource != JOB_PROCESS_LOCKS &&
	    nr_stuck_on(resource) >= MAX_STUCK_ON_RESOURCE)
		return false;
	job->resource = resource;
	job->resource_ns = now_ns();
	return true;
}

u32 jobs_running(void)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pool.lock);

	return pool.running.length;
}

u64 job_resource(struct job *job)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pool.lock);

	return job->resource;
}

bool job_has_begun(struct job *job)
{
	g_autoptr(GMutexLocker)
		locker G_GNUC_UNUSED = g_mutex_locker_new(&pool.lock);

	return job->stage == JOB_RUNNING;
}

/* Puts a job that has not begun first in line. False if no worker can be had. */
static bool hurry(struct job *job)
{
	const struct job *newest = g_queue_peek_head(&pool.running);

	if (job->stage == JOB_NEW)
		enqueue(job);
	if (job->stage != JOB_QUEUED || job_done(job))
		return true;
	g_queue_unlink(&pool.queued, &job->link);
	g_queue_push_head_link(&pool.queued, &job->link);
	g_cond_signal(&pool.work);
	return nr_idle() || add_worker() ||
	       (newest && !newest->given_up &&
		now_ns() - newest->resource_ns < STUCK_NS);
}

static bool wait_for(struct job *job, u64 ns)
{
	s64 deadline = g_get_monotonic_time() + ns / 1000;

	while (!job_done(job) &&
	       g_cond_wait_until(&pool.finished, &pool.lock, deadline))
		;
	return job_done(job);
}

/* For how long the job may be blocked. */
static u64 patience(const struct job *job)
{
	u64 now = now_ns();

	pool.budget_ns += (now - pool.refilled_ns) / BUDGET_REFILL;
	pool.budget_ns = MIN(pool.budget_ns, MAX_BUDGET_NS);
	pool.refilled_ns = now;
	if (nr_stuck_on(job->resource))
		return MAX(pool.budget_ns / 4, STUCK_PATIENCE_NS);
	return MAX(pool.budget_ns / 2,
		   *proven_slot(job->resource) == job->resource ?
			   PROVEN_PATIENCE_NS :
			   UNKNOWN_PATIENCE_NS);
}

/* Not if it waits for a CPU, for a page of sampctl, or for one of sampctl's locks. */
static bool sleeps_on_target(const struct job *job)
{
	char path[64], call[16] = "";
	bool known;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/syscall", job->tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return true;
	known = read(fd, call, sizeof(call) - 1) > 0;
	close(fd);
	return !known ||
	       (g_ascii_isdigit(*call) && strtol(call, NULL, 10) != SYS_futex);
}

/* A job may just be slow: it counts as blocked only while it uses no CPU time. */
static void wait_while_it_moves(struct job *job)
{
	u64 start_ns = now_ns(), moved_ns = start_ns, cpu_ns = 0;
	unsigned int interruptions = job_interruptions;

	while (hurry(job) && !wait_for(job, LOOK_INTERVAL_NS) &&
	       now_ns() - start_ns < MAX_WAIT_NS) {
		u64 before_ns = cpu_ns, limit_ns, blocked_ns;

		if (job_interruptions != interruptions)
			pool.budget_ns = 0;
		limit_ns = patience(job);
		cpu_ns = job->stage == JOB_RUNNING ? clock_ns(job->cpu_clock) : 0;
		if (!cpu_ns || cpu_ns != before_ns)
			moved_ns = now_ns();
		blocked_ns = now_ns() - moved_ns;
		if (blocked_ns < limit_ns)
			continue;
		if (sleeps_on_target(job)) {
			pool.budget_ns -= MIN(blocked_ns, pool.budget_ns);
			return;
		}
		moved_ns = now_ns();
	}
}

bool job_wait(struct job *job)
{
	if (job_done(job))
		return true;
	g_mutex_lock(&pool.lock);
	if (!job->given_up)
		wait_while_it_moves(job);
	job->given_up = true;
	g_mutex_unlock(&pool.lock);
	return job_done(job);
}

bool job_wait_interruptible(struct job *job)
{
	unsigned int interruptions = job_interruptions;

	g_mutex_lock(&pool.lock);
	while (hurry(job) && !wait_for(job, NSEC_PER_SEC / 10) &&
	       job_interruptions == interruptions)
		;
	g_mutex_unlock(&pool.lock);
	return job_wait(job);
}
