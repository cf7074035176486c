/* SPDX-License-Identifier: GPL-2.0 */
/* The machine's time in interrupts, most of which no tick can see. */
#ifndef SAMPCTL_COLLECT_INTERRUPT_TIME_H
#define SAMPCTL_COLLECT_INTERRUPT_TIME_H

#include "netlink/session.h"
#include "recording/record.h"
#include "waits/finders/cpus.h"

/* All zeros is a meter that has read nothing yet. */
struct interrupt_time {
	GArray *last;
	u64 read_ns;
	u64 covered_ns;
	struct cpu_usage total;
};

/* Call it as the session starts, and after each drain. */
void interrupt_time_update(struct interrupt_time *meter,
			   const struct session_status *status);
void interrupt_time_report(const struct interrupt_time *meter,
			   struct clock_record *clock);
void interrupt_time_deinit(struct interrupt_time *meter);

#endif
