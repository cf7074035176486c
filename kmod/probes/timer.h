/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The timer of each CPU, which is set for the ticks of the shared schedule.
 *
 * From     To       When
 * -------  -------  --------------------------------------------------------
 * still    ticking  a sampled thread is switched in or out, or found running
 * ticking  still    no sampled thread ran between two ticks; the CPU goes
 *                   offline
 */
#ifndef _SS_TIMER_H
#define _SS_TIMER_H

#include "probes/sampler.h"

int ss_timer_register_hotplug(void);
void ss_timer_unregister_hotplug(void);

int ss_timers_init(struct ss_sampler *sampler);
/* No probe may run any more. */
void ss_timers_deinit(struct ss_sampler *sampler);

/* Makes this CPU tick, unless it is going offline. Interrupts are off. */
void ss_timer_start(struct ss_cpu *cpu);

/*
 * Interrupts the CPUs that tick or should, and waits until each has caught up with
 * a change of the schedule, or with a thread that attaching found on it.
 */
void ss_timers_sync(struct ss_sampler *sampler);

/* How many ticks have passed on every CPU. */
u64 ss_timers_passed(struct ss_sampler *sampler);

/* Raises each count to the most ticks that any one CPU has skipped so. */
void ss_timers_skipped(const struct ss_sampler *sampler, u64 *late, u64 *shed);

u64 ss_timer_estimate(const struct ss_cpu *cpu);

/* From any context, for any CPU. */
static inline struct ss_reading ss_timer_read(const struct ss_cpu *cpu)
{
	struct ss_reading reading = { .ticks = &cpu->ticks };

	/* Pairs with ss_timer_start(), for the count. */
	if (smp_load_acquire(&cpu->ticks.ticking)) {
		/* Pairs with ss_timer_set_count(), for the skips. */
		reading.count = smp_load_acquire(&cpu->ticks.count);
	} else {
		reading.count = ss_timer_estimate(cpu);
	}
	return reading;
}

static inline struct ss_reading
ss_timer_read_task(const struct ss_sampler *sampler,
		   const struct task_struct *task)
{
	return ss_timer_read(per_cpu_ptr(sampler->cpus, task_cpu(task)));
}

/* The same for a task that is being woken, with a tick that is overdue. */
struct ss_reading ss_timer_read_at_wakeup(const struct ss_sampler *sampler,
					  const struct task_struct *task);

#endif
