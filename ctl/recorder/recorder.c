// SPDX-License-Identifier: GPL-2.0
/*
 * Steps the session, watches its file, and keeps a long flight within bounds.
 *
 * A session's dictionary only grows, and every cache of sampctl refers to it. So
 * under --max-size a session that has grown too much is renewed:
 *
 * 1. A second session starts, whose flight recorder saves nothing yet.
 * 2. Both run until the second has warmed up, and so knows every wait that the
 *    first could still save a window for.
 * 3. The first is stopped, and recorded to its end. The second is not stepped
 *    meanwhile, so it saves from an earlier instant than the first ended at.
 *
 * Steps 1 and 3, like the end of a full file, wait for a time between windows,
 * unless that takes too long.
 */
#include "recorder/recorder.h"

#include <malloc.h>
#include <stdatomic.h>

#include "recorder/pipeline.h"
#include "recorder/state_file.h"
#include "util/clock.h"

/* From this growth on, renewal no longer waits for a window to end. */
#define OVERDUE 1.5
#define RETRY_NS (60 * NSEC_PER_SEC)
/* The successor is stepped only for drains that it has made already. */
#define DRAIN_LEAD_NS (200 * NSEC_PER_MSEC)

struct recorder {
	const struct recorder_options *options;
	struct series *series;
	struct state_file *state; /* May be NULL. */
	struct pipeline *current;
	struct pipeline *successor;
	u32 id;
	bool renewed;
	u64 next_verify_ns;
	u64 next_renewal_ns;

	/* For the signal handler, which interrupts only the thread that steps. */
	struct sampler *_Atomic stoppable;
	atomic_bool stopping;
};

static bool is_unattended(const struct recorder_options *options)
{
	return options->detach || options->flight.max_size;
}

static void create_state(struct recorder *r)
{
	g_autofree char *path = writer_path(series_writer(r->series));
	g_autoptr(GError) err = NULL;

	r->state = state_file_create(r->id, path, &err);
	if (!r->state && is_unattended(r->options))
		warning("%s: 'status' and 'stop' will not know if the session fails",
			err->message);
}

struct recorder *recorder_create(const struct recorder_options *options,
				 GError **err)
{
	struct recorder *r = g_new0(struct recorder, 1);

	r->options = options;
	r->series = series_create(options->output, options->flight.max_size,
				  is_unattended(options), err);
	if (!r->series)
		g_clear_pointer(&r, recorder_destroy);
	return r;
}

bool recorder_start(struct recorder *r, GError **err)
{
	r->current = pipeline_create(&r->options->sampler, &r->options->flight,
				     series_sink(r->series), err);
	if (!r->current)
		return false;
	r->stoppable = r->current->sampler;
	r->id = recorder_status(r)->id;
	create_state(r);
	return true;
}

void recorder_close(struct recorder *r, const GError *failure)
{
	if (r->state)
		state_file_end(r->state, failure);
	g_clear_pointer(&r->state, state_file_destroy);
	r->stoppable = NULL;
	g_clear_pointer(&r->successor, pipeline_destroy);
	g_clear_pointer(&r->current->sampler, sampler_destroy);
}

void recorder_destroy(struct recorder *r)
{
	g_clear_pointer(&r->current, pipeline_destroy);
	g_clear_pointer(&r->series, series_destroy);
	g_free(r);
}

static void give_up_renewal(struct recorder *r, const GError *why)
{
	if (why)
		warning("cannot renew the session, so its memory grows until the next try: %s",
			why->message);
	g_clear_pointer(&r->successor, pipeline_destroy);
	r->next_renewal_ns = why ? now_ns() + RETRY_NS : 0;
}

/* Brings the successor up to the present. The current session goes on without it. */
static void step_successor(struct recorder *r)
{
	const struct session_status *status =
		sampler_status(r->successor->sampler);
	g_autoptr(GError) err = NULL;

	while (!err && status->state == STACKSAMPLER_SESSION_SAMPLING &&
	       status->time_ns + DRAIN_LEAD_NS < recorder_status(r)->time_ns)
		pipeline_step(r->successor, &err);
	if (err || status->state != STACKSAMPLER_SESSION_SAMPLING)
		give_up_renewal(r, err);
}

static bool hand_over(struct recorder *r, GError **err)
{
	struct pipeline *old = r->current;

	sampler_stop(old->sampler);
	while (!sampler_ended(old->sampler)) {
		if (!pipeline_step(old, err))
			return false;
	}
	r->current = g_steal_pointer(&r->successor);
	flight_end_recording(r->current->flight);
	excerpt_set_output(r->current->excerpt, series_sink(r->series));
	r->renewed = true;
	r->stoppable = r->current->sampler;
	if (r->stopping)
		sampler_stop(r->current->sampler);
	pipeline_destroy(old);
	malloc_trim(0);
	return true;
}

static bool renew(struct recorder *r, GError **err)
{
	const struct flight_options *options = &r->options->flight;
	double growth = pipeline_growth(r->current, options->max_growth);
	bool due = growth >= (flight_is_quiet(r->current->flight) ? 1 : OVERDUE);
	g_autoptr(GError) refusal = NULL;

	if (recorder_status(r)->state != STACKSAMPLER_SESSION_SAMPLING) {
		give_up_renewal(r, NULL);
	} else if (r->successor) {
		step_successor(r);
	} else if (due && now_ns() >= r->next_renewal_ns) {
		r->successor =
			pipeline_create_successor(r->current, options, &refusal);
		if (refusal)
			give_up_renewal(r, refusal);
	}
	return !due || !r->successor || !r->successor->warm || hand_over(r, err);
}

static void end_full_file(struct recorder *r)
{
	struct flight *flight = r->current->flight;

	if (flight_is_quiet(flight) ?
		    series_is_full(r->series) :
		    series_is_overfull(r->series) && flight_can_split(flight))
		flight_end_recording(flight);
}

/* Between windows no clock record comes, at which the writer would flush. */
static bool verify_file(struct recorder *r, GError **err)
{
	struct writer *writer = series_writer(r->series);
	g_autofree char *path = NULL;

	if (now_ns() < r->next_verify_ns && !recorder_ended(r))
		return true;
	r->next_verify_ns = now_ns() + NSEC_PER_SEC;
	if ((r->current->flight && !writer_flush(writer, err)) ||
	    !writer_verify(writer, err))
		return false;
	path = writer_path(writer);
	if (path && r->state)
		state_file_set_recording(r->state, path);
	return true;
}

bool recorder_step(struct recorder *r, GError **err)
{
	if (!pipeline_step(r->current, err) || !series_check(r->series, err))
		return false;
	if (r->options->flight.max_size && !recorder_ended(r)) {
		end_full_file(r);
		if (!renew(r, err) || !series_check(r->series, err))
			return false;
	}
	if (!verify_file(r, err))
		return false;
	/* A failure in the first step still reaches whoever started the session. */
	if (r->state && is_unattended(r->options))
		state_file_set_unattended(r->state);
	return true;
}

bool recorder_ended(const struct recorder *r)
{
	return sampler_ended(r->current->sampler);
}

void recorder_stop(struct recorder *r)
{
	struct sampler *sampler = r->stoppable;

	r->stopping = true;
	if (sampler)
		sampler_stop(sampler);
}

u32 recorder_id(const struct recorder *r)
{
	return r->id;
}

const struct session_status *recorder_status(const struct recorder *r)
{
	return sampler_status(r->current->sampler);
}

const struct series *recorder_series(const struct recorder *r)
{
	return r->series;
}

void recorder_advise(const struct recorder *r)
{
	/* A later session knows too little of the whole flight. */
	if (r->current->flight && !r->renewed)
		flight_advise(r->current->flight);
}
