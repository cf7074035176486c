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
	u64 restless_ns; /* The first of those in a row that left more to drain. */
	u64 crowded_ns; /* The latest that found the buffer nearly full. */
	u64 behind_ns; /* The latest at which sampctl was too slow. */
};

/* A drain has brought @size bytes. @behind: sampctl's queue has had no room. */
void loss_causes_update(struct loss_causes *causes,
			const struct session_status *status, size_t size,
			bool behind);

#endif
