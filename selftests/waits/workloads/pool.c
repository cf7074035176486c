// SPDX-License-Identifier: GPL-2.0
/* A healthy pool: sixteen workers, and a small job five times a second. */
#include "workload.h"

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_filled = PTHREAD_COND_INITIALIZER;
static int queued;

static FRAME void take_job(void)
{
	pthread_mutex_lock(&queue_lock);
	while (!queued)
		pthread_cond_wait(&queue_filled, &queue_lock);
	queued--;
	pthread_mutex_unlock(&queue_lock);
}

static FRAME void submit_job(void)
{
	pthread_mutex_lock(&queue_lock);
	queued++;
	pthread_mutex_unlock(&queue_lock);
	pthread_cond_signal(&queue_filled);
}

static FRAME void *work(void *unused)
{
	for (;;) {
		take_job();
		spin_for(MSEC);
	}
	return unused;
}

int main(void)
{
	for (int i = 0; i < 16; i++)
		spawn("pool", work, NULL);
	ready();
	for (;;) {
		sleep_for(200 * MSEC);
		submit_job();
	}
}
