// SPDX-License-Identifier: GPL-2.0
/* Runs the sweep, and then sends the events in the ring and a status. */
#include "netlink/drain.h"

void ss_drain_begin(struct ss_session *session)
{
	struct ss_accounts *accounts = &session->sampler.accounts;

	set_bit(SS_ALERTED, &accounts->output.flags);

	/* The timer would notice too, but late, and never during a pause. */
	if (!READ_ONCE(accounts->threads.nr_targets)) {
		mutex_lock(&ss_sessions_lock);
		ss_clock_stop(&session->clock);
		mutex_unlock(&ss_sessions_lock);
	}

	ss_session_sweep(session);
	session->drain.end = READ_ONCE(accounts->output.ring.head);
}

/* Sends what is left of a capture's bytes, up to @end. */
static bool ss_drain_stack(struct ss_drain_position *drain,
			   const struct ss_destination *to, u8 cmd,
			   const struct ss_capture *capture, u32 end)
{
	u32 sent;

	while (drain->stack_sent < end) {
		sent = ss_message_stack(to, cmd,
					capture->stack + drain->stack_sent,
					end - drain->stack_sent);
		if (!sent)
			return false;
		drain->stack_sent += sent;
	}
	return true;
}

static bool ss_drain_stacks(struct ss_drain_position *drain,
			    const struct ss_destination *to,
			    const struct ss_capture *capture)
{
	return ss_drain_stack(drain, to, STACKSAMPLER_CMD_STACK, capture,
			      capture->stack_size) &&
	       ss_drain_stack(drain, to, STACKSAMPLER_CMD_INTERRUPTED_STACK,
			      capture,
			      capture->stack_size + capture->interrupted_size);
}

static bool ss_drain_event(struct ss_drain_position *drain,
			   const struct ss_destination *to,
			   struct ss_event *event)
{
	if (!drain->event_sent && ss_message_event(to, event))
		return false;
	drain->event_sent = true;

	if (event->captured && !ss_drain_stacks(drain, to, ss_capture_of(event)))
		return false;
	drain->event_sent = false;
	drain->stack_sent = 0;
	return true;
}

static bool ss_drain_status(struct ss_session *session,
			    const struct ss_destination *to)
{
	struct ss_accounts *accounts = &session->sampler.accounts;
	const struct ss_ring *ring = &accounts->output.ring;
	struct ss_drain_position *drain = &session->drain;
	const struct ss_sweep *sweep = &session->sweep;
	/* An entry that is still being written may have held the drain up. */
	bool whole = !sweep->unfinished &&
		     (ring->tail >= drain->end || !ss_ring_used(ring));
	bool more;
	int err;

	if (whole) {
		WRITE_ONCE(drain->reported, sweep->start_ticks);
		WRITE_ONCE(drain->ended, sweep->final);
	}

	clear_bit(SS_ALERTED, &accounts->output.flags);
	/* Pairs with ss_output_alert(): we see the cause of any alert it skipped. */
	smp_mb__after_atomic();
	more = !whole || ss_output_above(&accounts->output, SS_FILL_ALERT) ||
	       ss_clock_stopped(&session->clock) ||
	       !READ_ONCE(accounts->threads.nr_targets);

	mutex_lock(&ss_sessions_lock);
	err = ss_message_status(to, session, more && !drain->ended);
	mutex_unlock(&ss_sessions_lock);
	return !err;
}

bool ss_drain_continue(struct ss_session *session, const struct ss_destination *to)
{
	struct ss_ring *ring = &session->sampler.accounts.output.ring;
	struct ss_event *event;

	/* ss_ring_peek() may skip padding, and so move the tail past the end. */
	while ((event = ss_ring_peek(ring)) && ring->tail < session->drain.end) {
		if (!ss_drain_event(&session->drain, to, event))
			return false;
		ss_ring_consume(ring);
	}
	return ss_drain_status(session, to);
}
