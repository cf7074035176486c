// SPDX-License-Identifier: GPL-2.0
/* Adds up the changes in /proc/stat, which is too slow to read at every drain. */
#include "collect/interrupt_time.h"

#include <string.h>

#include "util/clock.h"
#include "waits/finders/proc.h"

#define INTERVAL_NS (2 * NSEC_PER_SEC)

void interrupt_time_update(struct interrupt_time *meter,
			   const struct session_status *status)
{
	g_autofree char *stat = NULL;
	struct cpu_usage added;
	struct cpus every;
	GArray *now;

	if (!status->all ||
	    (meter->last && status->state != STACKSAMPLER_SESSION_ENDED &&
	     status->time_ns < meter->read_ns + INTERVAL_NS))
		return;
	stat = proc_read("stat");
	now = cpu_usage_parse(stat);
	if (meter->last) {
		memset(&every, 0xff, sizeof(every));
		added = cpu_usage_between(meter->last, now, &every);
		meter->covered_ns += now_ns() - meter->read_ns;
		meter->total.interrupt_ns += added.interrupt_ns;
		meter->total.softirq_ns += added.softirq_ns;
		meter->total.steal_ns += added.steal_ns;
		g_array_unref(meter->last);
	}
	meter->last = now;
	meter->read_ns = now_ns();
}

void interrupt_time_report(const struct interrupt_time *meter,
			   struct clock_record *clock)
{
	const struct cpu_usage *total = &meter->total;
	/* The readings do not fall at the times of the clock records. */
	double scale = meter->covered_ns ? (double)clock->time_ns /
						   (double)meter->covered_ns :
					   0;

	clock->softirq_ns = (u64)(scale * (double)total->softirq_ns);
	clock->hardirq_ns = (u64)(scale * (double)(total->interrupt_ns -
						   MIN(total->softirq_ns,
						       total->interrupt_ns)));
	clock->steal_ns = (u64)(scale * (double)total->steal_ns);
}

void interrupt_time_deinit(struct interrupt_time *meter)
{
	g_clear_pointer(&meter->last, g_array_unref);
}
