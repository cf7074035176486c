/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_COST_H
#define _SS_COST_H

#include <linux/ktime.h>

struct ss_session;

/* The sampler's time on one CPU, written there with interrupts off. */
struct ss_cost {
	u64 spent;
	u64 transitions; /* Passes through a fast path: too short to time. */
};

/* Charges this CPU with the time since @start, from ktime_get_mono_fast_ns(). */
void ss_cost_charge(struct ss_session *session, u64 start);

/* Before this time, some CPU is over its budget. */
u64 ss_cost_paid_until(void);

/* Returns the picoseconds that one pass through a fast path takes here. */
u64 ss_cost_calibrate(struct ss_session *session);

u64 ss_cost_total(const struct ss_session *session);

#endif
