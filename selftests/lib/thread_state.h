/* SPDX-License-Identifier: GPL-2.0 */
/* Waits until /proc shows a thread in some state. One that ends aborts the test. */
#ifndef SELFTESTS_THREAD_STATE_H
#define SELFTESTS_THREAD_STATE_H

#include <string.h>
#include <sys/types.h>

#include "waits/finders/proc.h"

/* The letter that ps shows. */
static inline char live_state(pid_t tid)
{
	g_autofree char *status = proc_read("%d/status", tid);
	char state = proc_state(status);

	if (strchr("XZ", state))
		g_error("thread %d has ended", tid);
	return state;
}

static inline void await_state(pid_t tid, char state)
{
	while (live_state(tid) != state)
		g_usleep(2000);
}

/* Until it sleeps in a kernel function that matches @regex. */
static inline void await_wchan(pid_t tid, const char *regex)
{
	for (; live_state(tid); g_usleep(2000)) {
		g_autofree char *place = proc_wchan(tid);

		if (place && g_regex_match_simple(regex, place, 0, 0))
			return;
	}
}

#endif
