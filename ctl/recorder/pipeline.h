/* SPDX-License-Identifier: GPL-2.0 */
/* One session, and the flight recorder that its records pass through, if any. */
#ifndef SAMPCTL_RECORDER_PIPELINE_H
#define SAMPCTL_RECORDER_PIPELINE_H

#include "collect/sampler.h"
#include "flight/excerpt.h"
#include "flight/flight.h"

struct pipeline {
	struct sampler_options options;
	struct sampler *sampler;
	struct flight *flight; /* Both are NULL without --trigger-wait. */
	struct excerpt *excerpt;
	/* What the dictionary held when the flight recorder had warmed up. */
	u64 base_size;
	u32 base_resources;
	bool warm;
};

/* @flight must outlive it. A flight recorder's @out may be NULL for a while. */
struct pipeline *pipeline_create(const struct sampler_options *options,
				 const struct flight_options *flight,
				 struct sink *out, GError **err);

/* The same for a session that can take over from @old, with no output yet. */
struct pipeline *pipeline_create_successor(const struct pipeline *old,
					   const struct flight_options *flight,
					   GError **err);
void pipeline_destroy(struct pipeline *pipeline);

bool pipeline_step(struct pipeline *pipeline, GError **err);

/* How much the session has grown since it warmed up. At 1 it should be renewed. */
double pipeline_growth(const struct pipeline *pipeline, u64 max_growth);

#endif
