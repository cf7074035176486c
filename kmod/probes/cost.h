/* SPDX-License-Identifier: GPL-2.0 */
/* Measures the sampler's CPU time, and holds it to a budget. */
#ifndef _SS_COST_H
#define _SS_COST_H

#include <linux/ktime.h>

#include "probes/sampler.h"

/* Each of these costs about as much as so many fast paths. */
#define SS_TRANSITIONS_PER_LOCKING 2
#define SS_TRANSITIONS_PER_RECORD 12
#define SS_TRANSITIONS_PER_CONTENTION 4 /* Each end of a wait for a lock. */

/* Charges this CPU with the time since @start, from ktime_get_mono_fast_ns(). */
void ss_cost_charge(struct ss_sampler *sampler, u64 start);

/* Before this time, this CPU is over its budget. */
u64 ss_cost_over_budget_until(void);

/* Returns the picoseconds that one pass through a fast path takes here. */
u64 ss_cost_calibrate(struct ss_sampler *sampler);

u64 ss_cost_total(const struct ss_sampler *sampler);

#endif
