/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_FLIGHT_TRIGGER_H
#define SAMPCTL_FLIGHT_TRIGGER_H

#include "flight/thread_history.h"

/* Asks for the ticks [from, to) to be saved, with a margin on either side. */
struct save_request {
	u64 from;
	u64 to;
	struct thread_history *history; /* If set, its wait at @from is a new trigger. */
};

/* Measures the waits of watched tracks, and makes requests of the long ones. */
struct trigger {
	u64 least_ns;
	u64 least_ticks;
	GQueue requests; /* In order of @from. */
};

void trigger_deinit(struct trigger *trigger);

/* How many ticks after its @from a request comes out. */
u64 trigger_delay(const struct trigger *trigger);

/* For each track, when the ticks before @now have passed. */
void trigger_check(struct trigger *trigger, struct thread_history *history,
		   u64 now);
void trigger_run_ended(struct trigger *trigger, struct thread_history *history,
		       const struct run_record *run);

/*
 * Takes the earliest request, once any wait that began before it has had the
 * time to make its own: a window cannot grow backwards.
 */
bool trigger_next(struct trigger *trigger, u64 now, struct save_request *request);

#endif
