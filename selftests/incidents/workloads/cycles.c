// SPDX-License-Identifier: GPL-2.0
/* cycles SCENE: threads that wait for a lock which can never be released. */
#include <sys/wait.h>

#include "scene.h"

static pthread_mutex_t accounts = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t stock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t settings = PTHREAD_ONCE_INIT;
static pthread_barrier_t both;

static FRAME void *pay(void *unused)
{
	pthread_mutex_lock(&accounts);
	pthread_barrier_wait(&both);
	ready();
	pthread_mutex_lock(&stock);
	return unused;
}

static FRAME void *ship(void *unused)
{
	pthread_mutex_lock(&stock);
	pthread_barrier_wait(&both);
	pthread_mutex_lock(&accounts);
	return unused;
}

static void opposite_order(void)
{
	spawn("janitor", keep_house, NULL);
	spawn("shipper", ship, NULL);
	pthread_join(spawn("payer", pay, NULL), NULL);
}

static FRAME void *print_stock(void *unused)
{
	flockfile(stderr);
	pthread_barrier_wait(&both);
	pthread_mutex_lock(&stock);
	return unused;
}

static FRAME void *restock(void *unused)
{
	pthread_mutex_lock(&stock);
	pthread_barrier_wait(&both);
	ready();
	fprintf(stderr, "restocked by %d\n", gettid());
	return unused;
}

static void stream_and_mutex(void)
{
	spawn("printer", print_stock, NULL);
	pthread_join(spawn("buyer", restock, NULL), NULL);
}

/* Too large for the thread's cache, so the arena's lock is taken. */
static FRAME void make_note(int unused __attribute__((unused)))
{
	void *volatile note = malloc(5000);

	free(note);
}

static void *send_signals(void *thread)
{
	for (;;) {
		pthread_kill((pthread_t)thread, SIGUSR1);
		usleep(20000);
	}
	return NULL;
}

static void allocate_in_handler(void)
{
	signal(SIGUSR1, make_note);
	spawn("janitor", send_signals, (void *)pthread_self());
	for (;;)
		make_note(0);
}

static FRAME void load_settings(void)
{
	pthread_once(&settings, load_settings);
}

static void once_within_once(void)
{
	pthread_once(&settings, load_settings);
}

static FRAME void *audit(void *unused)
{
	pthread_mutex_lock(&accounts);
	pthread_barrier_wait(&both);
	pthread_barrier_wait(&both);
	pthread_mutex_unlock(&accounts);
	park();
	return unused;
}

/* The parent's thread lets go after the fork, which the child's copy misses. */
static void fork_while_held(void)
{
	spawn("auditor", audit, NULL);
	pthread_barrier_wait(&both);
	if (!fork()) {
		prctl(PR_SET_NAME, "exporter");
		pthread_mutex_lock(&accounts);
		_exit(EXIT_FAILURE);
	}
	pthread_barrier_wait(&both);
	ready();
	wait(NULL);
}

int main(int argc __attribute__((unused)), char **argv)
{
	static const struct scene scenes[] = {
		{ "order", opposite_order },
		{ "stream", stream_and_mutex },
		{ "handler", allocate_in_handler },
		{ "once", once_within_once },
		{ "fork", fork_while_held },
	};

	pthread_barrier_init(&both, NULL, 2);
	return play_scene(scenes, COUNT_OF(scenes), argv[1]);
}
