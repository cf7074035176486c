// SPDX-License-Identifier: GPL-2.0
/* Adds up the sampler's CPU time, and says when ticks must be shed to limit it. */
#include "probes/cost.h"

/* With interrupts off, all sessions may take one part in this many of a CPU. */
#define SS_BUDGET_DIVISOR 4
/* Budget that went unused during this long can be spent in a burst. */
#define SS_BUDGET_WINDOW (40 * NSEC_PER_MSEC)
/* However far over its budget a CPU is, it takes a tick this often. */
#define SS_MAX_SHED_TIME (100 * NSEC_PER_MSEC)
/* Work that seems to take longer was interrupted, as by a hypervisor. */
#define SS_MAX_CHARGE (5 * NSEC_PER_MSEC)

#define SS_CALIBRATION_ROUNDS 8
#define SS_CALIBRATION_PASSES 20
#define SS_LOOKUPS_PER_PASS 4

static DEFINE_PER_CPU(u64, ss_over_budget_until);

void ss_cost_charge(struct ss_sampler *sampler, u64 start)
{
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	u64 now = ktime_get_mono_fast_ns();
	u64 spent = clamp_t(s64, now - start, 0, SS_MAX_CHARGE);
	u64 until = max_t(s64, __this_cpu_read(ss_over_budget_until),
			  now - SS_BUDGET_WINDOW);

	lockdep_assert_irqs_disabled();
	WRITE_ONCE(cpu->spent, cpu->spent + spent);
	/*
	 * Work that takes half a period gets no burst. The timer would be due again
	 * and again as it returned, and the kernel would then delay all timers here.
	 */
	if (2 * spent * sampler->schedule.hz > NSEC_PER_SEC)
		until = max(until, now - spent);
	until = min(until + spent * SS_BUDGET_DIVISOR, now + SS_MAX_SHED_TIME);
	this_cpu_write(ss_over_budget_until, until);
}

u64 ss_cost_over_budget_until(void)
{
	return __this_cpu_read(ss_over_budget_until);
}

/* A transition costs about as much as a few lookups. */
static noinline void ss_cost_pass(struct ss_sampler *sampler)
{
	int i;

	for (i = 0; i < SS_LOOKUPS_PER_PASS; i++)
		ss_thread_table_find(&sampler->accounts.threads, current);
}

static u64 ss_cost_time_passes(struct ss_sampler *sampler)
{
	u64 start, now;
	int i;

	local_irq_disable();
	start = ktime_get_mono_fast_ns();
	for (i = 0; i < SS_CALIBRATION_PASSES; i++)
		ss_cost_pass(sampler);
	now = ktime_get_mono_fast_ns();
	local_irq_enable();
	return now - start;
}

u64 ss_cost_calibrate(struct ss_sampler *sampler)
{
	u64 best = U64_MAX;
	int i;

	for (i = 0; i < SS_CALIBRATION_ROUNDS; i++)
		best = min(best, ss_cost_time_passes(sampler));
	return best * PSEC_PER_NSEC / SS_CALIBRATION_PASSES;
}

u64 ss_cost_total(const struct ss_sampler *sampler)
{
	u64 total = READ_ONCE(sampler->worker->task->se.sum_exec_runtime);
	u64 transitions = 0;
	int i;

	for_each_possible_cpu(i) {
		struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, i);

		total += READ_ONCE(cpu->spent);
		transitions += READ_ONCE(cpu->transitions);
	}
	return total + transitions * sampler->transition_ps / PSEC_PER_NSEC;
}
