/* SPDX-License-Identifier: GPL-2.0 */
/* Times the drainer and the main thread, and has the module keep to their pace. */
#ifndef SAMPCTL_COLLECT_PACER_H
#define SAMPCTL_COLLECT_PACER_H

#include <stdatomic.h>

#include "collect/pace.h"
#include "netlink/session.h"
#include "util/turns.h"

struct pacer {
	/* The drainer's. */
	struct pace pace;
	struct pace_totals totals;
	struct stopwatch draining;
	u64 skipped; /* Ticks shed and captures dropped, as of the last drain. */
	bool full; /* The queue, as the module was last told. */

	/* The main thread's. The drainer reads the last two. */
	struct stopwatch collecting;
	u32 nr_collecting;
	_Atomic u64 collected;
	_Atomic u64 collecting_ns;
};

/* The drainer calls these first and last. @pacer starts as zeros. */
void pacer_start(struct pacer *pacer, u32 hz, u32 threads);
void pacer_stop(void);

/*
 * It calls these around each drain. @fill is the share of the main thread's queue
 * that is in use. The second returns whether ticks are being shed for sampctl's sake.
 */
void pacer_drain_begin(struct pacer *pacer);
bool pacer_drain_end(struct pacer *pacer, struct transport *transport,
		     const struct session_status *status, u32 nr_events,
		     double fill);

/* The main thread calls these around its work on the events of a drain. */
void pacer_collect_begin(struct pacer *pacer, u32 nr_events, double fill);
void pacer_collect_end(struct pacer *pacer);

#endif
