// SPDX-License-Identifier: GPL-2.0
/* sleepers THREADS: that many threads, main among them, never wake. */
#include "workload.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static pthread_cond_t all_asleep = PTHREAD_COND_INITIALIZER;
static long awake;

static FRAME void wait_forever(void)
{
	while (!pthread_cond_wait(&never, &lock))
		;
}

static FRAME void *sleeper(void *unused)
{
	pthread_mutex_lock(&lock);
	if (!--awake)
		pthread_cond_signal(&all_asleep);
	wait_forever();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_mutex_lock(&lock);
	for (long n = number_arg(argc, argv, 1); n > 1; n--, awake++)
		spawn("sleeper", sleeper, NULL);
	while (awake)
		pthread_cond_wait(&all_asleep, &lock);
	ready();
	wait_forever();
}
