// SPDX-License-Identifier: GPL-2.0
/* Wires a sampler to the flight recorder, and measures what only grows. */
#include "recorder/pipeline.h"

#include "util/clock.h"

/* Half of the files, sockets and locks that a session can name. */
#define MAX_NEW_RESOURCES 32768
/* A session numbers its threads in 32 bits. */
#define MAX_THREADS (1U << 31)

struct pipeline *pipeline_create(const struct sampler_options *options,
				 const struct flight_options *flight,
				 struct sink *out, GError **err)
{
	struct pipeline *pipeline = g_new0(struct pipeline, 1);

	pipeline->options = *options;
	if (flight->trigger_ns) {
		pipeline->excerpt = excerpt_create(out);
		pipeline->flight =
			flight_create(flight, excerpt_sink(pipeline->excerpt));
		out = flight_sink(pipeline->flight);
	}
	pipeline->sampler = sampler_create(&pipeline->options, out, err);
	if (!pipeline->sampler)
		g_clear_pointer(&pipeline, pipeline_destroy);
	return pipeline;
}

struct pipeline *pipeline_create_successor(const struct pipeline *old,
					   const struct flight_options *flight,
					   GError **err)
{
	const struct session_status *status = sampler_status(old->sampler);
	const struct session_request *before = &old->options.session;
	struct sampler_options options = old->options;
	struct session_request *request = &options.session;
	u64 elapsed_ns = now_ns() - status->start_ns;

	/* The id of a process that has exited may be another's by now. */
	request->nr_tgids = 0;
	for (u32 i = 0; i < before->nr_tgids; i++) {
		if (flight_has_process(old->flight, before->tgids[i]))
			request->tgids[request->nr_tgids++] = before->tgids[i];
	}
	if (before->nr_tgids && !request->nr_tgids) {
		fail(err, "the processes that it was started for have exited");
		return NULL;
	}
	if (request->duration_ns)
		request->duration_ns -= MIN(elapsed_ns, request->duration_ns - 1);
	return pipeline_create(&options, flight, NULL, err);
}

void pipeline_destroy(struct pipeline *pipeline)
{
	g_clear_pointer(&pipeline->sampler, sampler_destroy);
	g_clear_pointer(&pipeline->flight, flight_destroy);
	g_clear_pointer(&pipeline->excerpt, excerpt_destroy);
	g_free(pipeline);
}

bool pipeline_step(struct pipeline *pipeline, GError **err)
{
	if (!sampler_step(pipeline->sampler, err))
		return false;
	if (pipeline->flight && !pipeline->warm) {
		pipeline->base_size = excerpt_dictionary_size(pipeline->excerpt);
		pipeline->base_resources =
			excerpt_nr_resources(pipeline->excerpt);
		pipeline->warm = flight_is_warm(pipeline->flight);
	}
	return true;
}

double pipeline_growth(const struct pipeline *pipeline, u64 max_growth)
{
	u64 size = excerpt_dictionary_size(pipeline->excerpt) -
		   pipeline->base_size;
	u32 resources = excerpt_nr_resources(pipeline->excerpt) -
			pipeline->base_resources;
	double growth = MAX((double)size / (double)max_growth,
			    (double)resources / MAX_NEW_RESOURCES);

	return MAX(growth,
		   (double)flight_nr_threads(pipeline->flight) / MAX_THREADS);
}
