// SPDX-License-Identifier: GPL-2.0
/* crew SCENE: pools and other threads without locks to blame, well or not. */
#include <netinet/in.h>
#include <poll.h>

#include "scene.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_jobs = PTHREAD_COND_INITIALIZER;
static pthread_cond_t approval = PTHREAD_COND_INITIALIZER;
static int jobs;

static FRAME void get_approval(void)
{
	pthread_cond_wait(&approval, &mutex);
}

static FRAME void handle_order(void)
{
	get_approval();
}

static FRAME void *work(void *unused)
{
	pthread_mutex_lock(&mutex);
	for (;;) {
		while (!jobs)
			pthread_cond_wait(&has_jobs, &mutex);
		jobs--;
		handle_order();
	}
	return unused;
}

static FRAME void *await_customers(void *unused)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	struct pollfd door = { socket(AF_INET, SOCK_STREAM, 0), POLLIN, 0 };

	must(!bind(door.fd, (void *)&address, sizeof(address)));
	must(!listen(door.fd, 1));
	poll(&door, 1, -1);
	return unused;
}

static void run_pool(void)
{
	spawn_many(8, "worker", work);
	spawn("janitor", keep_house, NULL);
	ready();
	await_customers(NULL);
}

/* The signal comes before anyone waits for it, and no flag remembers it. */
static void signal_too_early(void)
{
	jobs = 6;
	pthread_cond_broadcast(&approval);
	run_pool();
}

static void *nap(void *unused)
{
	for (;;) {
		usleep(100000);
		spin_for(100 * USEC);
	}
	return unused;
}

static void run_nappers(void)
{
	spawn_many(64, "sensor", nap);
	ready();
	park();
}

static FRAME void add_up_totals(void)
{
	long long end = now_ns() + 2 * SEC;

	while (now_ns() < end) {
		for (volatile int i = 0; i < 1000000; i++)
			;
	}
}

static FRAME void compute_and_exit(void)
{
	spawn("doorman", await_customers, NULL);
	add_up_totals();
}

static FRAME void *read_feed(void *unused)
{
	char byte;

	must(read(STDIN_FILENO, &byte, 1) == 1);
	return unused;
}

static void join_reader(void)
{
	spawn("janitor", keep_house, NULL);
	pthread_join(spawn("importer", read_feed, NULL), NULL);
}

int main(int argc __attribute__((unused)), char **argv)
{
	static const struct scene scenes[] = {
		{ "pool", run_pool },	 { "early", signal_too_early },
		{ "naps", run_nappers }, { "exit", compute_and_exit },
		{ "join", join_reader },
	};

	return play_scene(scenes, COUNT_OF(scenes), argv[1]);
}
