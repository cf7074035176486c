// SPDX-License-Identifier: GPL-2.0
/* Takes the ticks on one CPU, and sheds those that cost too much or find no room. */
#include <linux/cpuhotplug.h>
#include <linux/smp.h>

#include "compat/versions.h"
#include "probes/cost.h"
#include "probes/sample.h"
#include "probes/timer.h"

/* A timer that is later than this was held up, and says nothing of the next. */
#define SS_MAX_LATENESS (100 * NSEC_PER_USEC)

static enum cpuhp_state ss_hotplug_state __ro_after_init;

/* The last tick passes everywhere at once, so that a final sweep finds it done. */
static u64 ss_ticks_passed(const struct ss_schedule *schedule, u64 lateness)
{
	u64 now = ktime_get_mono_fast_ns(), end = ss_schedule_end(schedule);

	if (ss_schedule_reaches(schedule, now, end))
		return end;
	return ss_schedule_due(schedule, now - lateness);
}

/* What the count of a still CPU would be, if its timer were as late as last time. */
u64 ss_timer_estimate(const struct ss_cpu *cpu)
{
	return ss_ticks_passed(&cpu->sampler->schedule, READ_ONCE(cpu->lateness));
}

/*
 * A CPU that is idle, or that a hypervisor holds up, takes its interrupts late and
 * together. Its tick would then too often find a thread just woken.
 */
struct ss_reading ss_timer_read_at_wakeup(const struct ss_sampler *sampler,
					  const struct task_struct *task)
{
	const struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, task_cpu(task));
	struct ss_reading reading = ss_timer_read(cpu);

	if (READ_ONCE(cpu->ticks.ticking) &&
	    ktime_get_mono_fast_ns() >= READ_ONCE(cpu->expected) &&
	    !ss_output_congested(&sampler->accounts.output))
		reading.count = max(reading.count, ss_timer_estimate(cpu));
	return reading;
}

/* Ends the fast path of every thread here. */
static void ss_timer_set_count(struct ss_cpu *cpu, u64 count)
{
	/* Pairs with ss_thread_is_fast(), for the stores of the fast path. */
	smp_store_release(&cpu->ticks.epoch, cpu->ticks.epoch + nr_cpu_ids);
	/* Pairs with ss_timer_read(): whoever sees the count sees the epoch. */
	smp_store_release(&cpu->ticks.count, count);
}

static void ss_timer_stop(struct ss_cpu *cpu)
{
	ss_timer_set_count(cpu, cpu->ticks.count);
	WRITE_ONCE(cpu->ticks.ticking, false);
}

/* Notes that the next tick to be taken here is @tick. */
static void ss_timer_skip_to(struct ss_cpu *cpu, u64 tick)
{
	u64 first = cpu->ticks.count, shed = cpu->planned - first;
	struct ss_skip *skip = &cpu->ticks.skips[first % SS_TICK_SKIPS];

	if (tick == first && skip->tick != first)
		return;
	WRITE_ONCE(skip->end, tick);
	WRITE_ONCE(skip->due, ss_schedule_time(&cpu->sampler->schedule, first));
	WRITE_ONCE(skip->late, tick > cpu->planned + shed);
	WRITE_ONCE(skip->tick, first);
}

/* Sets the timer for @tick or the nearest that is to come. False if none is. */
static bool ss_timer_plan(struct ss_cpu *cpu, u64 tick)
{
	const struct ss_schedule *schedule = &cpu->sampler->schedule;
	u64 end = ss_schedule_end(schedule), time;

	if (cpu->ticks.count >= end)
		return false;
	cpu->planned = clamp(tick, cpu->ticks.count, end - 1);
	ss_timer_skip_to(cpu, cpu->planned);
	time = ss_schedule_time(schedule, cpu->planned);
	hrtimer_set_expires(&cpu->timer, time);
	WRITE_ONCE(cpu->expected, time + cpu->lateness);
	return true;
}

static bool ss_timer_plan_within_budget(struct ss_cpu *cpu)
{
	const struct ss_schedule *schedule = &cpu->sampler->schedule;
	u64 tick = ss_schedule_period(schedule, ss_cost_over_budget_until());

	return ss_timer_plan(cpu, ss_schedule_kept(schedule,
						   max(tick, cpu->ticks.count)));
}

/* Takes the planned tick or, if a whole period has gone by since, a later one. */
static void ss_timer_tick(struct ss_cpu *cpu, u64 now, u64 end)
{
	const struct ss_schedule *schedule = &cpu->sampler->schedule;
	u64 first = cpu->ticks.count, tick, shed;

	if (first >= end)
		return;
	cpu->planned = max(cpu->planned, first);
	tick = min(max(cpu->planned + 1, ss_schedule_period(schedule, now)), end) -
	       1;
	shed = min(cpu->planned, tick) - first;
	WRITE_ONCE(cpu->shed_ticks, cpu->shed_ticks + shed);
	WRITE_ONCE(cpu->late_ticks, cpu->late_ticks + tick - first - shed);
	ss_timer_skip_to(cpu, tick);
	ss_timer_set_count(cpu, tick + 1);
	ss_cost_charge(cpu->sampler, now);
	ss_sample_tick(cpu);
}

/* However congested the output is, all CPUs take the last tick of each second. */
static bool ss_timer_should_shed(const struct ss_cpu *cpu)
{
	const struct ss_schedule *schedule = &cpu->sampler->schedule;
	u64 next = cpu->planned + 1;

	return ss_output_congested(&cpu->sampler->accounts.output) &&
	       next / schedule->hz == cpu->ticks.count / schedule->hz &&
	       next < ss_schedule_end(schedule);
}

static enum hrtimer_restart ss_timer_fire(struct hrtimer *timer)
{
	struct ss_cpu *cpu = container_of(timer, struct ss_cpu, timer);
	u64 now = ktime_get_mono_fast_ns();
	u64 lateness =
		now - ss_schedule_time(&cpu->sampler->schedule, cpu->planned);

	if (ss_timer_should_shed(cpu))
		return ss_timer_plan(cpu, cpu->planned + 1) ? HRTIMER_RESTART :
							      HRTIMER_NORESTART;
	if (READ_ONCE(cpu->running) && lateness < SS_MAX_LATENESS)
		WRITE_ONCE(cpu->lateness, lateness);
	ss_timer_tick(cpu, now, ss_schedule_end(&cpu->sampler->schedule));

	/* After a stop, the next sample would stand for too few shed ticks. */
	if (!cpu->active && !READ_ONCE(cpu->running) &&
	    !ss_all_are_shedding(cpu->sampler)) {
		ss_timer_stop(cpu);
		return HRTIMER_NORESTART;
	}
	cpu->active = false;
	return ss_timer_plan_within_budget(cpu) ? HRTIMER_RESTART :
						  HRTIMER_NORESTART;
}

static void ss_timer_arm(struct ss_cpu *cpu)
{
	if (ss_timer_plan_within_budget(cpu))
		hrtimer_start_expires(&cpu->timer, HRTIMER_MODE_ABS_PINNED_HARD);
}

void ss_timer_start(struct ss_cpu *cpu)
{
	u64 start = ktime_get_mono_fast_ns();

	lockdep_assert_irqs_disabled();
	if (!cpu_active(smp_processor_id()))
		return;
	ss_timer_set_count(cpu, ss_timer_estimate(cpu));
	/* Pairs with ss_timer_read(). */
	smp_store_release(&cpu->ticks.ticking, true);
	/* Pairs with ss_timers_sync(): it sees us ticking, or we see its schedule. */
	smp_mb();
	ss_timer_set_count(cpu, max(cpu->ticks.count, ss_timer_estimate(cpu)));
	ss_timer_arm(cpu);
	ss_cost_charge(cpu->sampler, start);
}

static bool ss_timer_is_needed(int id, void *data)
{
	const struct ss_sampler *sampler = data;
	const struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, id);

	return READ_ONCE(cpu->ticks.ticking) || READ_ONCE(cpu->running);
}

static void ss_timer_sync(void *data)
{
	struct ss_sampler *sampler = data;
	struct ss_cpu *cpu = this_cpu_ptr(sampler->cpus);
	u64 now = ktime_get_mono_fast_ns();
	/* If another command changes this meanwhile, its own sync follows. */
	u64 end = ss_schedule_end(&sampler->schedule);

	if (!cpu->ticks.ticking) {
		ss_timer_start(cpu);
	} else if (ss_schedule_reaches(&sampler->schedule, now, end)) {
		/* The timer cannot be running: it is ours, and interrupts are off. */
		hrtimer_try_to_cancel(&cpu->timer);
		/* One that is only a little late may have two ticks to take. */
		while (cpu->ticks.count < end)
			ss_timer_tick(cpu, now, end);
	} else if (!hrtimer_is_queued(&cpu->timer)) {
		ss_timer_arm(cpu);
	}
}

void ss_timers_sync(struct ss_sampler *sampler)
{
	/* Pairs with ss_timer_start(). */
	smp_mb();
	on_each_cpu_cond(ss_timer_is_needed, ss_timer_sync, sampler, true);
}

u64 ss_timers_passed(struct ss_sampler *sampler)
{
	u64 passed = ss_ticks_passed(&sampler->schedule, SS_MAX_LATENESS);
	int id;

	for_each_online_cpu(id) {
		const struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, id);

		if (READ_ONCE(cpu->ticks.ticking))
			passed = min(passed, ss_timer_read(cpu).count);
	}
	return passed;
}

void ss_timers_skipped(const struct ss_sampler *sampler, u64 *late, u64 *shed)
{
	int id;

	for_each_possible_cpu(id) {
		const struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, id);

		*late = max(*late, READ_ONCE(cpu->late_ticks));
		*shed = max(*shed, READ_ONCE(cpu->shed_ticks));
	}
}

/* Runs on the CPU that is going, whose timer would otherwise move to another. */
static int ss_timer_offline(unsigned int id, struct hlist_node *node)
{
	struct ss_sampler *sampler =
		hlist_entry(node, struct ss_sampler, hotplug);
	struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, id);

	local_irq_disable();
	hrtimer_try_to_cancel(&cpu->timer);
	ss_timer_stop(cpu);
	local_irq_enable();
	return 0;
}

int ss_timers_init(struct ss_sampler *sampler)
{
	int id;

	for_each_possible_cpu(id) {
		struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, id);

		cpu->ticks.epoch = id + 1;
		hrtimer_setup(&cpu->timer, ss_timer_fire, CLOCK_MONOTONIC,
			      HRTIMER_MODE_ABS_PINNED_HARD);
	}
	return cpuhp_state_add_instance_nocalls(ss_hotplug_state,
						&sampler->hotplug);
}

void ss_timers_deinit(struct ss_sampler *sampler)
{
	int id;

	for_each_possible_cpu(id)
		hrtimer_cancel(&per_cpu_ptr(sampler->cpus, id)->timer);
	cpuhp_state_remove_instance_nocalls(ss_hotplug_state, &sampler->hotplug);
}

int __init ss_timer_register_hotplug(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN,
					    "stacksampler:online", NULL,
					    ss_timer_offline);

	ss_hotplug_state = state;
	return min(state, 0);
}

void ss_timer_unregister_hotplug(void)
{
	cpuhp_remove_multi_state(ss_hotplug_state);
}
