// SPDX-License-Identifier: GPL-2.0
/* Tells when sampctl is behind, and then sets the stride and begins the turns. */
#include "collect/pacer.h"

#define SLOW_DRAIN_NS (100 * NSEC_PER_MSEC)
#define BEHIND_FILL 0.5
/*
 * Past this, only one tick a second is taken. To stop draining instead would cut a
 * tick short, and favour the threads that resume early.
 */
#define FULL_FILL 0.75

void pacer_start(struct pacer *pacer, u32 hz, u32 threads)
{
	pacer->pace.hz = hz;
	pacer->pace.crowded = cpus_are_crowded();
	/*
	 * Even if there is no crowd yet, the first ticks may slow the target into one.
	 * The first drain would then take so long that the buffer filled, and the
	 * next tick would have to stand for up to a second.
	 */
	turns_take(pacer->pace.crowded || could_crowd_cpus(threads));
	turns_hurry(true);
}

void pacer_stop(void)
{
	turns_take(false);
}

void pacer_drain_begin(struct pacer *pacer)
{
	pacer->draining = stopwatch_start();
}

static void update_pace(struct pacer *pacer, const struct session_status *status,
			u32 nr_events, double fill)
{
	u64 drain_ns = stopwatch_read(pacer->draining);
	u64 skipped = status->shed_ticks + status->dropped;
	/* After a quick drain, it is the module's buffer or budget that was too small. */
	bool slow = skipped > pacer->skipped && drain_ns > SLOW_DRAIN_NS;

	pacer->skipped = skipped;
	pacer->totals.time_ns = pacer->draining.time_ns;
	pacer->totals.ticks = status->ticks;
	pacer->totals.reported = status->reported;
	pacer->totals.drained += nr_events;
	pacer->totals.draining_ns += drain_ns;
	pacer->totals.collected = pacer->collected;
	pacer->totals.collecting_ns = pacer->collecting_ns;
	pace_update(&pacer->pace, &pacer->totals, slow || fill > BEHIND_FILL);
}

static void update_turns(struct pacer *pacer, const struct session_status *status)
{
	u32 hz = pacer->pace.hz, stride = pacer->pace.stride;
	u64 kept = pacer->pace.kept;

	pacer->pace.crowded = pacer->pace.crowded && cpus_are_crowded();
	turns_avoid(status->start_ns + status->paused_ns +
			    kept / hz * NSEC_PER_SEC +
			    kept % hz * NSEC_PER_SEC / hz,
		    stride * NSEC_PER_SEC / hz);
	turns_take((stride || pacer->pace.crowded) &&
		   status->state < STACKSAMPLER_SESSION_STOPPED);
}

bool pacer_drain_end(struct pacer *pacer, struct transport *transport,
		     const struct session_status *status, u32 nr_events,
		     double fill)
{
	u32 old_stride = pacer->pace.stride;
	bool full = fill > FULL_FILL;

	update_pace(pacer, status, nr_events, fill);
	/* An older module refuses this, and sheds when its own buffer fills. */
	if (full != pacer->full || pacer->pace.stride != old_stride)
		session_shed(transport, full, pacer->pace.stride, NULL);
	pacer->full = full;
	update_turns(pacer, status);
	/* The next drain has to make room for the first ticks of a new pace. */
	turns_hurry(!old_stride && pacer->pace.stride);
	return pacer->pace.stride;
}

void pacer_collect_begin(struct pacer *pacer, u32 nr_events, double fill)
{
	turns_hurry(fill > BEHIND_FILL);
	pacer->collecting = stopwatch_start();
	pacer->nr_collecting = nr_events;
}

void pacer_collect_end(struct pacer *pacer)
{
	if (!pacer->nr_collecting)
		return;
	pacer->collecting_ns += stopwatch_read(pacer->collecting);
	pacer->collected += pacer->nr_collecting;
}
