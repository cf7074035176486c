// SPDX-License-Identifier: GPL-2.0
/* Runs the sweep, and then sends the events in the buffer and a status. */
#include "netlink/drain.h"

void ss_drain_begin(struct ss_session *session)
{
	struct ss_accounts *accounts = &session->sampler.accounts;

	set_bit(SS_ALERTED, &accounts->output.flags);

	/* The timer would notice too, but late, and never during a pause. */
	if (ss_targets_are_gone(&session->sampler)) {
		mutex_lock(&ss_sessions_lock);
		ss_clock_stop(&session->clock);
		mutex_unlock(&ss_sessions_lock);
	}

	ss_session_sweep(session);
	ss_buffer_cut(&accounts->output.buffer);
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
	struct ss_buffer *buffer = &accounts->output.buffer;
	struct ss_drain_position *drain = &session->drain;
	const struct ss_sweep *sweep = &session->sweep;
	/* An entry that is still being written may have held the drain up. */
	bool whole = !sweep->unfinished && ss_buffer_read_to_cut(buffer);
	bool more;
	int err;

	if (whole) {
		WRITE_ONCE(drain->reported, sweep->start_ticks);
		WRITE_ONCE(drain->ended, sweep->final);
	}

	clear_bit(SS_ALERTED, &accounts->output.flags);
	/* Pairs with ss_output_alert(): we see the cause of any alert it skipped. */
	smp_mb__after_atomic();
	more = !whole || ss_buffer_any_above(buffer, SS_FILL_ALERT) ||
	       ss_clock_stopped(&session->clock) ||
	       ss_targets_are_gone(&session->sampler);

	mutex_lock(&ss_sessions_lock);
	err = ss_message_status(to, session, more && !drain->ended);
	mutex_unlock(&ss_sessions_lock);
	return !err;
}

bool ss_drain_continue(struct ss_session *session, const struct ss_destination *to)
{
	struct ss_buffer *buffer = &session->sampler.accounts.output.buffer;
	struct ss_event *event;

	while ((event = ss_buffer_peek(buffer))) {
		if (!ss_drain_event(&session->drain, to, event))
			return false;
		ss_buffer_consume(buffer);
	}
	return ss_drain_status(session, to);
}
