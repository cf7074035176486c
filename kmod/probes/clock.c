// SPDX-License-Identifier: GPL-2.0
/* Runs and halts the schedule, and has the timers of the CPUs follow it. */
#include "probes/clock.h"
#include "compat/versions.h"
#include "probes/cost.h"
#include "probes/timer.h"

static void ss_clock_halt(struct ss_clock *clock)
{
	u64 halted = ss_schedule_halt(&clock->sampler->schedule);

	clock->stopped = min(halted, clock->deadline);
	/* Pairs with ss_clock_stopped(). */
	smp_store_release(&clock->state, STACKSAMPLER_SESSION_STOPPED);
	ss_output_alert(&clock->sampler->accounts.output);
}

static ktime_t ss_clock_plan(struct ss_clock *clock, u64 tick)
{
	const struct ss_schedule *schedule = &clock->sampler->schedule;

	clock->planned = tick;
	return tick < schedule->end ? ss_schedule_time(schedule, tick) :
				      clock->deadline;
}

static enum hrtimer_restart ss_clock_fire(struct hrtimer *timer)
{
	struct ss_clock *clock = container_of(timer, struct ss_clock, timer);
	struct ss_sampler *sampler = clock->sampler;
	u64 now = ktime_get_mono_fast_ns(), due, next;

	if (hrtimer_get_expires(timer) >= clock->deadline ||
	    ss_targets_are_gone(sampler)) {
		ss_clock_halt(clock);
		return HRTIMER_NORESTART;
	}
	/* As on a CPU, a tick is skipped once a whole period has gone by. */
	due = clamp(ss_schedule_period(&sampler->schedule, now),
		    clock->planned + 1, sampler->schedule.end);
	ss_locks_tick(&sampler->accounts.locks, due - 1);
	ss_cost_charge(sampler, now);

	next = clamp(ss_schedule_period(&sampler->schedule,
					ss_cost_over_budget_until()),
		     due, sampler->schedule.end);
	/* The CPUs count these ticks as shed, and they must not count twice. */
	if (!ss_all_are_shedding(sampler))
		WRITE_ONCE(clock->late_ticks,
			   clock->late_ticks + due - 1 - clock->planned);
	WRITE_ONCE(clock->shed_ticks, clock->shed_ticks + next - due);
	hrtimer_set_expires(timer, ss_clock_plan(clock, next));
	return HRTIMER_RESTART;
}

/* After a change of the schedule. */
static void ss_clock_run(struct ss_clock *clock,
			 enum stacksampler_session_state state, u64 next_tick)
{
	WRITE_ONCE(clock->state, state);
	ss_timers_sync(clock->sampler);
	hrtimer_start(&clock->timer, ss_clock_plan(clock, next_tick),
		      HRTIMER_MODE_ABS_HARD);
}

/* Returns whether the clock can go on, as the timer may just have stopped it. */
static bool ss_clock_cancel(struct ss_clock *clock)
{
	lockdep_assert_held(clock->control_lock);
	hrtimer_cancel(&clock->timer);
	return !ss_clock_stopped(clock);
}

void ss_clock_init(struct ss_clock *clock, struct ss_sampler *sampler,
		   struct mutex *control_lock, u32 hz, u64 duration)
{
	hrtimer_setup(&clock->timer, ss_clock_fire, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_HARD);
	ss_schedule_init(&sampler->schedule, hz);
	clock->sampler = sampler;
	clock->control_lock = control_lock;
	clock->duration = duration;
}

void ss_clock_start(struct ss_clock *clock)
{
	lockdep_assert_held(clock->control_lock);
	clock->start = ktime_get_ns();
	clock->deadline = KTIME_MAX;
	if (clock->duration && clock->duration < KTIME_MAX - clock->start)
		clock->deadline = clock->start + clock->duration;
	ss_schedule_resume(&clock->sampler->schedule, clock->start,
			   clock->deadline);
	ss_clock_run(clock, STACKSAMPLER_SESSION_SAMPLING, 0);
}

void ss_clock_stop(struct ss_clock *clock)
{
	if (ss_clock_cancel(clock))
		ss_clock_halt(clock);
}

bool ss_clock_pause(struct ss_clock *clock)
{
	if (!ss_clock_cancel(clock))
		return false;
	ss_schedule_halt(&clock->sampler->schedule);
	ss_clock_run(clock, STACKSAMPLER_SESSION_PAUSED, U64_MAX);
	return true;
}

bool ss_clock_resume(struct ss_clock *clock)
{
	struct ss_schedule *schedule = &clock->sampler->schedule;

	if (READ_ONCE(clock->state) == STACKSAMPLER_SESSION_SAMPLING)
		return true;
	if (!ss_clock_cancel(clock))
		return false;
	clock->paused +=
		ss_schedule_resume(schedule, ktime_get_ns(), clock->deadline);
	ss_clock_run(clock, STACKSAMPLER_SESSION_SAMPLING, schedule->first);
	return true;
}
