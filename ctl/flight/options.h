/* SPDX-License-Identifier: GPL-2.0 */
/* The command-line options of the flight recorder. */
#ifndef SAMPCTL_FLIGHT_OPTIONS_H
#define SAMPCTL_FLIGHT_OPTIONS_H

#include <argp.h>

#include "util/types.h"

#define FLIGHT_MAX_PATTERNS 16

/* Shell patterns, which point into the command line. */
struct patterns {
	const char *items[FLIGHT_MAX_PATTERNS];
	u32 count;
};

struct flight_options {
	u64 trigger_ns; /* 0: no flight recorder was asked for. */
	u64 keep_ns;
	u64 max_size; /* 0: one file, and one session. */
	u64 max_growth;

	/* Each of these narrows the trigger, unless it is empty. */
	u32 states; /* A bit for each enum state. */
	struct patterns threads; /* Names or ids. */
	struct patterns functions;
	struct patterns excluded;
};

/* Parses into a zeroed struct flight_options. */
extern const struct argp flight_argp;

#endif
