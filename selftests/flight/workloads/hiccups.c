// SPDX-License-Identifier: GPL-2.0
/*
 * hiccups COUNT GAP_MS
 *
 * After SIGUSR1, COUNT threads in turn, hiccup-1 and so on, each wait 300 ms in
 * hiccup(), with up to GAP_MS between them. Then it prints "done". Meanwhile
 * another thread keeps taking new names, which makes a session's dictionary grow.
 */
#include "workload.h"

static FRAME void *hiccup(void *unused)
{
	sleep_for(300 * MSEC);
	return unused;
}

static void *change_name(void *unused)
{
	char name[16];

	for (unsigned int i = 0;; i++) {
		snprintf(name, sizeof(name), "name-%u", i);
		prctl(PR_SET_NAME, name);
		sleep_for(10 * MSEC);
	}
	return unused;
}

int main(int argc, char **argv)
{
	long count = number_arg(argc, argv, 1);
	long gap_ms = number_arg(argc, argv, 2);
	char name[32];

	outrank_sampler();
	await_go();
	spawn("name", change_name, NULL);
	for (long i = 1; i <= count; i++) {
		sleep_for(random() % (gap_ms + 1) * MSEC);
		snprintf(name, sizeof(name), "hiccup-%ld", i);
		pthread_join(spawn(name, hiccup, NULL), NULL);
	}
	puts("done");
	fflush(stdout);
	park();
}
