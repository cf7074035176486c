// SPDX-License-Identifier: GPL-2.0
/*
 * Tellers post to a ledger, and each adds all of it up again while holding its
 * lock. Fixed, they keep a running total.
 */
#include "critical/fix.h"

#define TELLERS 6
#define POSTINGS 200
#define ENTRIES 400000

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static volatile int entries[ENTRIES];
static long balance;

static FRAME long add_up(void)
{
	long sum = 0;

	for (int i = 0; i < ENTRIES; i++)
		sum += entries[i];
	return sum;
}

static FRAME void *post_entries(void *unused)
{
	for (int i = 0; i < POSTINGS; i++) {
		sleep_for(4 * MSEC); /* It stands for a call to the bank. */
		pthread_mutex_lock(&ledger_lock);
		entries[i]++;
		balance = fixed ? balance + 1 : add_up();
		pthread_mutex_unlock(&ledger_lock);
	}
	return unused;
}

int main(int argc, char **argv)
{
	fixed = number_arg(argc, argv, 1);
	run_pool("teller", post_entries, TELLERS);
	printf("%ld\n", balance);
}
