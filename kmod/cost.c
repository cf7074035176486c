// SPDX-License-Identifier: GPL-2.0
#include "cost.h"
#include "session.h"

/* With interrupts off, all sessions may take one part in this many of a CPU, */
#define SS_BUDGET_DIVISOR 4
/* and save up their share of this long for a burst. */
#define SS_BUDGET_WINDOW (40 * NSEC_PER_MSEC)
/* However far over budget, a tick is taken this often. */
#define SS_LONGEST_DEBT (100 * NSEC_PER_MSEC)
/* What seems to take longer was interrupted, as by a hypervisor. */
#define SS_LONGEST_CHARGE (5 * NSEC_PER_MSEC)

#define SS_CALIBRATION_ROUNDS 8
#define SS_CALIBRATION_PASSES 20

static DEFINE_PER_CPU(u64, ss_paid_until);

void ss_cost_charge(struct ss_session *session, u64 start)
{
	struct ss_cost *cost = &this_cpu_ptr(session->cpus)->cost;
	u64 now = ktime_get_mono_fast_ns();
	u64 spent = clamp_t(s64, now - start, 0, SS_LONGEST_CHARGE);
	u64 paid = max_t(s64, __this_cpu_read(ss_paid_until),
			 now - SS_BUDGET_WINDOW);

	lockdep_assert_irqs_disabled();
	WRITE_ONCE(cost->spent, cost->spent + spent);
	paid = min(paid + spent * SS_BUDGET_DIVISOR, now + SS_LONGEST_DEBT);
	this_cpu_write(ss_paid_until, paid);
}

u64 ss_cost_paid_until(void)
{
	u64 latest = 0;
	int cpu;

	for_each_online_cpu(cpu)
		latest = max(latest, READ_ONCE(per_cpu(ss_paid_until, cpu)));
	return latest;
}

/* The steps of a fast path: two lookups, a lock and, as when blocking, a time. */
static u64 ss_cost_time_passes(struct ss_session *session)
{
	struct ss_table *table = &session->threads;
	u64 start, now;
	int i;

	local_irq_disable();
	start = ktime_get_mono_fast_ns();
	for (i = 0; i < SS_CALIBRATION_PASSES; i++) {
		ss_thread_find(table, current);
		ss_thread_find(table, session->worker->task);
		raw_spin_lock(&table->lock);
		now = ktime_get_mono_fast_ns();
		raw_spin_unlock(&table->lock);
	}
	local_irq_enable();
	return now - start;
}

u64 ss_cost_calibrate(struct ss_session *session)
{
	u64 best = U64_MAX;
	int i;

	for (i = 0; i < SS_CALIBRATION_ROUNDS; i++)
		best = min(best, ss_cost_time_passes(session));
	return best * PSEC_PER_NSEC / SS_CALIBRATION_PASSES;
}

u64 ss_cost_total(const struct ss_session *session)
{
	u64 total = READ_ONCE(session->worker->task->se.sum_exec_runtime);
	u64 transitions = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		struct ss_cost *cost = &per_cpu_ptr(session->cpus, cpu)->cost;

		total += READ_ONCE(cost->spent);
		transitions += READ_ONCE(cost->transitions);
	}
	return total + transitions * session->transition_ps / PSEC_PER_NSEC;
}
