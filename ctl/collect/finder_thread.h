/* SPDX-License-Identifier: GPL-2.0 */
/* The thread that runs the culprit finders, and may be stuck in one for ever. */
#ifndef SAMPCTL_COLLECT_FINDER_THREAD_H
#define SAMPCTL_COLLECT_FINDER_THREAD_H

#include "util/error.h"
#include "waits/finders/table.h"

struct finder_thread;

/* It is the thread's from finder_thread_ask() until it comes back answered. */
struct finder_request {
	struct inquiry *inquiry;
	void *owner; /* The thread never looks at what this points to. */
	u64 next_ns;
};

void finder_request_destroy(struct finder_request *request);
DEFINE_DESTROY(finder_request)

struct finder_thread *finder_thread_create(GError **err);
/* Never waits for a finder: a busy thread frees itself when it can. */
void finder_thread_destroy(struct finder_thread *thread);

/* Empties @requests. Those of one call share their readings. */
void finder_thread_ask(struct finder_thread *thread, GQueue *requests);

/* The next request that has its answer, or NULL. It does not wait. */
struct finder_request *finder_thread_answer(struct finder_thread *thread);

/*
 * Cuts the finders' delays short, and waits for the answers that are to come:
 * for a few seconds at most, and not past a jobs_interrupt().
 */
void finder_thread_finish(struct finder_thread *thread);

/* The CPU time that the finders have taken. */
u64 finder_thread_cost_ns(struct finder_thread *thread);

#endif
