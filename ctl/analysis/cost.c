// SPDX-License-Identifier: GPL-2.0
/* Tells the steady cost from that of starting, by the clock records. */
#include "analysis/cost.h"

#include "profile/tally.h"

static u64 cost_ns(const struct clock_record *clock)
{
	return clock->module_cost_ns + clock->tool_cost_ns;
}

/* The steady cost is that of the last half of the session, or a little more. */
struct cost cost_of(const struct profile *p)
{
	const struct clock_record *end = &p->clock;
	const struct clock_record *from =
		&p->checkpoints[p->checkpoints[1].time_ns <= end->time_ns / 2];
	u64 since = cost_ns(end) - MIN(cost_ns(from), cost_ns(end));
	double steady = MIN(share_of(since, end->time_ns - from->time_ns),
			    share_of(cost_ns(end), end->time_ns));
	u64 usual = (u64)(steady * (double)end->time_ns);

	return (struct cost){ steady, cost_ns(end) - MIN(usual, cost_ns(end)) };
}
