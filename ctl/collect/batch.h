/* SPDX-License-Identifier: GPL-2.0 */
/* Hands the events of one drain to the collector. */
#ifndef SAMPCTL_COLLECT_BATCH_H
#define SAMPCTL_COLLECT_BATCH_H

#include "collect/collector.h"

/* The records are the same, and in the same order, for any @nr_threads. */
void batch_collect(const GPtrArray *events, struct collector *collector,
		   struct resolver *resolver, u32 nr_threads);

#endif
