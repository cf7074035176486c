// SPDX-License-Identifier: GPL-2.0
/* Eight workers queue on a mutex whose holder reads a slow pipe. */
#include "workload.h"

static pthread_mutex_t db_lock = PTHREAD_MUTEX_INITIALIZER;
static int journal[2];

static FRAME void put(void)
{
	pthread_mutex_lock(&db_lock);
	spin_for(20 * USEC);
	pthread_mutex_unlock(&db_lock);
}

static FRAME void *serve(void *unused)
{
	for (;;) {
		put();
		sleep_for(2 * MSEC);
	}
	return unused;
}

static FRAME void read_journal(void)
{
	char byte;

	must(read(journal[0], &byte, 1) == 1);
}

static FRAME void *flush(void *unused)
{
	for (;;) {
		pthread_mutex_lock(&db_lock);
		read_journal();
		pthread_mutex_unlock(&db_lock);
		sleep_for(5 * MSEC);
	}
	return unused;
}

static FRAME void *drip(void *unused)
{
	do
		sleep_for(100 * MSEC);
	while (write(journal[1], "", 1) == 1);
	return unused;
}

int main(void)
{
	must(!pipe(journal));
	spawn_process("dripper", drip, NULL);
	spawn("flusher", flush, NULL);
	for (int i = 0; i < 8; i++)
		spawn("worker", serve, NULL);
	ready();
	park();
}
