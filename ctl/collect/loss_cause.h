/* SPDX-License-Identifier: GPL-2.0 */
/* Tells from the drains why a session sheds ticks or drops captures. */
#ifndef SAMPCTL_COLLECT_LOSS_CAUSE_H
#define SAMPCTL_COLLECT_LOSS_CAUSE_H

#include "netlink/session.h"
#include "recording/record.h"

/* It starts as zeros. The times are those of drains, or 0. */
struct loss_causes {
	u32 seen; /* A set of enum loss_cause. */
	u64 shed_ticks;
	u64 dropped;
	u64 window_ns; /* When the drainer's load began to be measured, */
	u64 window_cpu_ns; /* and the CPU time that it had used by then. */
	u64 crowded_ns; /* The latest that found the buffer nearly full. */
	u64 behind_ns; /* The latest at which sampctl was too slow. */
};

struct drain_facts {
	size_t size; /* The bytes that it brought. */
	u64 cpu_ns; /* What the drainer's thread has used so far. */
	bool was_behind; /* sampctl, since the drain before. */
};

void loss_causes_update(struct loss_causes *causes,
			const struct session_status *status,
			const struct drain_facts *drain);

#endif
