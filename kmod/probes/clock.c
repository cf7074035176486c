// SPDX-License-Identifier: GPL-2.0
/* Picks a random instant in each period, and then has every CPU take its sample. */
#include <linux/math64.h>
#include <linux/random.h>
#include <linux/smp.h>

#include "compat/versions.h"
#include "probes/clock.h"
#include "probes/cost.h"
#include "probes/sample.h"

/* The clock is the only writer of the count, so it needs no barrier to read. */
static u64 ss_clock_ticks(const struct ss_clock *clock)
{
	return clock->sampler->accounts.ticks.count;
}

static u64 ss_period_start(const struct ss_clock *clock, u64 period)
{
	return clock->start + clock->paused + period / clock->hz * NSEC_PER_SEC +
	       DIV_ROUND_UP(period % clock->hz * NSEC_PER_SEC, clock->hz);
}

static u64 ss_period_at(const struct ss_clock *clock, u64 time)
{
	s64 elapsed = time - clock->start - clock->paused;

	return elapsed > 0 ? mul_u64_u32_div(elapsed, clock->hz, NSEC_PER_SEC) :
			     0;
}

static u64 ss_last_period(const struct ss_clock *clock)
{
	return ss_period_at(clock, clock->deadline - 1);
}

/* Chooses the next tick, in no period before that of @earliest. */
static ktime_t ss_clock_plan_next(struct ss_clock *clock, u64 earliest)
{
	u32 offset = reciprocal_scale(prandom_u32_state(&clock->random),
				      NSEC_PER_SEC / clock->hz);
	u64 period = min(ss_period_at(clock, earliest), ss_last_period(clock));

	clock->planned = max(ss_clock_ticks(clock), period);
	return min(ss_period_start(clock, clock->planned) + offset,
		   clock->deadline);
}

/* Takes the planned tick or, if a whole period has gone by since, a later one. */
static void ss_clock_advance(struct ss_clock *clock, u64 now)
{
	struct ss_ticks *ticks = &clock->sampler->accounts.ticks;
	u64 period = min(ss_period_at(clock, now), ss_last_period(clock) + 1);
	u64 tick = max(clock->planned + 1, period) - 1;
	u64 first = ticks->count;

	if (tick != first) {
		struct ss_skip *skip = &ticks->skips[first % SS_TICK_SKIPS];

		WRITE_ONCE(skip->tick, first);
		WRITE_ONCE(skip->count, tick - first);
		WRITE_ONCE(skip->due, ss_period_start(clock, first));
		WRITE_ONCE(clock->shed_ticks,
			   clock->shed_ticks + clock->planned - first);
		WRITE_ONCE(clock->late_ticks,
			   clock->late_ticks + tick - clock->planned);
	}
	/* Pairs with ss_ticks_count(). */
	smp_store_release(&ticks->count, tick + 1);
}

/* Interrupts the other CPUs that run a sampled thread. */
static void ss_clock_interrupt(struct ss_sampler *sampler)
{
	int i;

	/*
	 * Pairs with ss_fast_path_begin() and ss_sched_in(): either we see the thread running, or it
	 * sees the tick.
	 */
	smp_mb();
	for_each_online_cpu(i) {
		struct ss_cpu *cpu = per_cpu_ptr(sampler->cpus, i);

		if (i != smp_processor_id() && READ_ONCE(cpu->running))
			smp_call_function_single_async(i, &cpu->tick_call);
	}
}

/* Skipped ticks are counted at the next tick, so take a last one if any are due. */
static void ss_clock_catch_up(struct ss_clock *clock, u64 now)
{
	u64 period = ss_period_at(clock, now);

	if (clock->state == STACKSAMPLER_SESSION_PAUSED ||
	    period <= ss_clock_ticks(clock))
		return;
	clock->planned = min(clock->planned, period - 1);
	ss_clock_advance(clock, now);
	ss_clock_interrupt(clock->sampler);
	ss_sample_tick(this_cpu_ptr(clock->sampler->cpus));
}

static void ss_clock_halt(struct ss_clock *clock)
{
	lockdep_assert_irqs_disabled();
	clock->stopped = min(ktime_get_ns(), clock->deadline);
	ss_clock_catch_up(clock, clock->stopped);
	/* Pairs with ss_clock_stopped(). */
	smp_store_release(&clock->state, STACKSAMPLER_SESSION_STOPPED);
	ss_output_alert(&clock->sampler->accounts.output);
}

/* A tick that the ring has no room for is better left out for all threads. */
static bool ss_clock_should_shed(const struct ss_clock *clock)
{
	u64 periods = clock->planned + 1 - ss_clock_ticks(clock);

	return ss_output_above(&clock->sampler->accounts.output, SS_FILL_SHED) &&
	       periods * NSEC_PER_SEC < (u64)SS_MAX_SHED_TIME * clock->hz &&
	       clock->planned < ss_last_period(clock);
}

static enum hrtimer_restart ss_clock_fire(struct hrtimer *timer)
{
	struct ss_clock *clock = container_of(timer, struct ss_clock, timer);
	struct ss_sampler *sampler = clock->sampler;
	u64 now = ktime_get_mono_fast_ns();

	if (hrtimer_get_expires(timer) >= clock->deadline ||
	    !READ_ONCE(sampler->accounts.threads.nr_targets)) {
		ss_clock_halt(clock);
		return HRTIMER_NORESTART;
	}
	if (ss_clock_should_shed(clock)) {
		now = max(now, ss_period_start(clock, clock->planned + 1));
		hrtimer_set_expires(timer, ss_clock_plan_next(clock, now));
		return HRTIMER_RESTART;
	}

	ss_clock_advance(clock, now);
	ss_clock_interrupt(sampler);
	ss_locks_tick(&sampler->accounts.locks,
		      sampler->accounts.ticks.count - 1);
	hrtimer_set_expires(timer,
			    ss_clock_plan_next(clock,
					       ss_cost_over_budget_until()));
	ss_cost_charge(sampler, now);

	ss_sample_tick(this_cpu_ptr(sampler->cpus));
	return HRTIMER_RESTART;
}

static void ss_clock_run(struct ss_clock *clock,
			 enum stacksampler_session_state state, ktime_t expires)
{
	WRITE_ONCE(clock->state, state);
	hrtimer_start(&clock->timer, expires, HRTIMER_MODE_ABS_HARD);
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
	prandom_seed_state(&clock->random, get_random_u64());
	clock->sampler = sampler;
	clock->control_lock = control_lock;
	clock->hz = hz;
	clock->duration = duration;
}

void ss_clock_start(struct ss_clock *clock)
{
	lockdep_assert_held(clock->control_lock);
	clock->start = ktime_get_ns();
	clock->deadline = KTIME_MAX;
	if (clock->duration && clock->duration < KTIME_MAX - clock->start)
		clock->deadline = clock->start + clock->duration;
	ss_clock_run(clock, STACKSAMPLER_SESSION_SAMPLING,
		     ss_clock_plan_next(clock, clock->start));
}

void ss_clock_stop(struct ss_clock *clock)
{
	if (!ss_clock_cancel(clock))
		return;
	local_irq_disable();
	ss_clock_halt(clock);
	local_irq_enable();
}

bool ss_clock_pause(struct ss_clock *clock)
{
	if (!ss_clock_cancel(clock))
		return false;
	ss_clock_run(clock, STACKSAMPLER_SESSION_PAUSED, clock->deadline);
	return true;
}

bool ss_clock_resume(struct ss_clock *clock)
{
	u64 now = ktime_get_ns(), next;

	if (READ_ONCE(clock->state) == STACKSAMPLER_SESSION_SAMPLING)
		return true;
	if (!ss_clock_cancel(clock))
		return false;

	next = ss_period_start(clock, ss_clock_ticks(clock));
	if (now > next)
		clock->paused += now - next;
	clock->resumed_tick = ss_clock_ticks(clock);
	ss_clock_run(clock, STACKSAMPLER_SESSION_SAMPLING,
		     ss_clock_plan_next(clock, now));
	return true;
}

void ss_clock_flush(struct ss_clock *clock)
{
	int i;

	/* A call is unlocked as it starts, and then runs with interrupts off. */
	for_each_possible_cpu(i) {
		call_single_data_t *call =
			&per_cpu_ptr(clock->sampler->cpus, i)->tick_call;

		while (READ_ONCE(call->node.u_flags) & CSD_FLAG_LOCK)
			cpu_relax();
	}
	kick_all_cpus_sync();
}
