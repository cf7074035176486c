/* SPDX-License-Identifier: GPL-2.0 */
/* Decides which waits may trigger the flight recorder. */
#ifndef SAMPCTL_FLIGHT_MATCHER_H
#define SAMPCTL_FLIGHT_MATCHER_H

#include <glib.h>

#include "flight/options.h"
#include "recording/record.h"

/* For each string, frame and stack: one byte that says which patterns it met. */
struct matcher {
	const struct flight_options *options;
	u32 states; /* Those that may trigger, a bit for each. */
	GByteArray *strings;
	GByteArray *frames;
	GByteArray *stacks;
};

void matcher_init(struct matcher *matcher, const struct flight_options *options);
void matcher_deinit(struct matcher *matcher);

void matcher_begin(struct matcher *matcher, const struct session_record *session);

/* Must see every string, frame and stack record. It ignores the others. */
void matcher_add_record(struct matcher *matcher, const struct record *record);

bool matcher_wants(const struct matcher *matcher,
		   const struct process_record *process,
		   const struct thread_record *thread,
		   const struct run_record *run);

#endif
