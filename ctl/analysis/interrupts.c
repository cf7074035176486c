// SPDX-License-Identifier: GPL-2.0
/* Reads the machine's totals from the recording's last clock record. */
#include "analysis/interrupts.h"

#include "profile/tally.h"

#define HEAVY_CPUS 0.25

struct interrupt_load interrupt_load_of(const struct selection *sel)
{
	const struct clock_record *clock = &sel->profile->clock;

	/* Only the totals are kept. */
	if (sel->filtered || sel->first_tick || clock->time_ns < NSEC_PER_SEC / 2)
		return (struct interrupt_load){};
	return (struct interrupt_load){
		share_of(clock->hardirq_ns, clock->time_ns),
		share_of(clock->softirq_ns, clock->time_ns),
		share_of(clock->steal_ns, clock->time_ns),
	};
}

bool interrupt_load_is_heavy(struct interrupt_load load)
{
	return load.hardirq + load.softirq + load.steal >= HEAVY_CPUS;
}
