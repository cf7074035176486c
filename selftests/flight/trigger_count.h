/* SPDX-License-Identifier: GPL-2.0 */
/* A sink that counts triggers and keeps nothing, for the tests of memory. */
#ifndef SELFTESTS_FLIGHT_TRIGGER_COUNT_H
#define SELFTESTS_FLIGHT_TRIGGER_COUNT_H

#include "recording/record.h"

struct trigger_count {
	struct sink sink;
	u64 count;
};

static inline void count_trigger(struct sink *sink, const struct record *record)
{
	container_of(sink, struct trigger_count, sink)->count += record->type ==
								 RECORD_TRIGGER;
}

#endif
