/* SPDX-License-Identifier: GPL-2.0 */
/* Measures the watched waits, and asks for the long ones to be saved. */
#ifndef SAMPCTL_FLIGHT_TRIGGER_H
#define SAMPCTL_FLIGHT_TRIGGER_H

#include "flight/thread_history.h"

/* Asks for the ticks [from, to) to be saved, with a margin on either side. */
struct save_request {
	u64 from;
	u64 to;
	/* If set, its wait at @from is a trigger. */
	struct thread_history *history;
};

/* A wait is long once it reaches the minimum length, in time or in ticks. */
struct trigger {
	u64 min_ns;
	u64 min_ticks;
	GQueue requests; /* In order of @from. */
};

void trigger_deinit(struct trigger *trigger);

/* How many ticks after its @from a request comes out. */
u64 trigger_delay(const struct trigger *trigger);

/* Call for each thread, once the ticks before @now have passed. */
void trigger_check(struct trigger *trigger, struct thread_history *history,
		   u64 now);
void trigger_run_ended(struct trigger *trigger, struct thread_history *history,
		       const struct run_record *run);

/*
 * Takes the earliest request. A window cannot grow backwards, so a request is
 * held until every wait that began before it has had time to trigger.
 */
bool trigger_next(struct trigger *trigger, u64 now, struct save_request *request);

#endif
