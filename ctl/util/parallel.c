// SPDX-License-Identifier: GPL-2.0
/* Has the threads of a GLib pool take slices of a loop until none is left. */
#include "util/parallel.h"

#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "util/job.h"

#define MAX_THREADS 8
#define SLICE 16

/* A worker that got no CPU in time may start after the caller has returned. */
struct loop {
	parallel_fn fn;
	void *data;
	u32 count;
	atomic_uint next;
	atomic_uint unfinished;
	atomic_uint users;
	sem_t finished;
};

u32 parallel_threads(void)
{
	cpu_set_t allowed;

	/* It fails if the machine has more CPUs than the set holds. */
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return MAX_THREADS;
	return MIN(CPU_COUNT(&allowed), MAX_THREADS);
}

static void take_slices(struct loop *loop)
{
	u32 start;

	while ((start = atomic_fetch_add(&loop->next, SLICE)) < loop->count) {
		u32 size = MIN(SLICE, loop->count - start);

		loop->fn(loop->data, start, start + size);
		if (atomic_fetch_sub(&loop->unfinished, size) == size)
			sem_post(&loop->finished);
	}
}

static void loop_put(struct loop *loop)
{
	if (--loop->users)
		return;
	sem_destroy(&loop->finished);
	g_free(loop);
}

static void work(void *loop, void *unused G_GNUC_UNUSED)
{
	take_slices(loop);
	loop_put(loop);
}

/* The threads start here, and inherit the mask: only the main thread takes signals. */
static void *create_pool(void *unused G_GNUC_UNUSED)
{
	GThreadPool *pool;
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	block_signals();
	pool = g_thread_pool_new(work, NULL, MAX((int)parallel_threads() - 1, 1),
				 TRUE, NULL);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return pool;
}

void parallel_run(parallel_fn fn, void *data, u32 count, u32 nr_threads)
{
	static GOnce pool = G_ONCE_INIT;
	struct loop *loop;

	nr_threads = MIN(nr_threads, count / SLICE);
	if (nr_threads <= 1) {
		fn(data, 0, count);
		return;
	}
	loop = g_new(struct loop, 1);
	*loop = (struct loop){ fn, data, count, .unfinished = count,
			       .users = nr_threads };
	sem_init(&loop->finished, 0, 0);
	/* Publishes the loop and its items to take_slices(). */
	atomic_store(&loop->next, 0);
	while (--nr_threads)
		g_thread_pool_push(g_once(&pool, create_pool, NULL), loop, NULL);
	take_slices(loop);
	TEMP_FAILURE_RETRY(sem_wait(&loop->finished));
	loop_put(loop);
}
