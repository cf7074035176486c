// SPDX-License-Identifier: GPL-2.0
/*
 * Handlers need a cache, whose refresher keeps it locked while it asks a slow
 * origin. Fixed, the refresher asks first and takes the lock afterwards.
 */
#include "critical/fix.h"

#define HANDLERS 4
#define REQUESTS 300

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static int questions[2], answers[2];
static volatile char cached;

static FRAME void *run_origin(void *unused)
{
	char byte;

	while (read(questions[0], &byte, 1) == 1) {
		sleep_for(45 * MSEC);
		must(write(answers[1], &byte, 1) == 1);
	}
	return unused;
}

static FRAME char ask_origin(void)
{
	char byte = 0;

	must(write(questions[1], &byte, 1) == 1);
	must(read(answers[0], &byte, 1) == 1);
	return byte;
}

static FRAME void *refresh(void *unused)
{
	for (;;) {
		char fresh = fixed ? ask_origin() : 0;

		pthread_mutex_lock(&cache_lock);
		cached = fixed ? fresh : ask_origin();
		pthread_mutex_unlock(&cache_lock);
		sleep_for(15 * MSEC);
	}
	return unused;
}

static FRAME void *handle_requests(void *unused)
{
	for (int i = 0; i < REQUESTS; i++) {
		pthread_mutex_lock(&cache_lock);
		(void)cached;
		pthread_mutex_unlock(&cache_lock);
		sleep_for(4 * MSEC); /* It stands for a call to a backend. */
	}
	return unused;
}

int main(int argc, char **argv)
{
	fixed = number_arg(argc, argv, 1);
	must(!pipe(questions) && !pipe(answers));
	spawn_process("origin", run_origin, NULL);
	spawn("refresher", refresh, NULL);
	run_pool("handler", handle_requests, HANDLERS);
}
