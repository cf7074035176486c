// SPDX-License-Identifier: GPL-2.0
/* Two threads take two mutexes in opposite orders; a third is caught behind. */
#include "workload.h"

static pthread_mutex_t accounts_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t one_each;

static FRAME void *transfer(void *unused)
{
	pthread_mutex_lock(&accounts_lock);
	pthread_barrier_wait(&one_each);
	pthread_mutex_lock(&ledger_lock);
	return unused;
}

static FRAME void *audit(void *unused)
{
	pthread_mutex_lock(&ledger_lock);
	pthread_barrier_wait(&one_each);
	pthread_mutex_lock(&accounts_lock);
	return unused;
}

static FRAME void *print_balance(void *unused)
{
	pthread_barrier_wait(&one_each);
	pthread_mutex_lock(&accounts_lock);
	return unused;
}

int main(void)
{
	pthread_barrier_init(&one_each, NULL, 4);
	spawn("teller", transfer, NULL);
	spawn("auditor", audit, NULL);
	spawn("customer", print_balance, NULL);
	pthread_barrier_wait(&one_each);
	sleep_for(100 * MSEC);
	ready();
	park();
}
