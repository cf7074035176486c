/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flight recorder: a sink that holds back the latest samples, and passes on
 * only the windows around long waits. What lies between becomes gaps.
 */
#ifndef SAMPCTL_FLIGHT_FLIGHT_H
#define SAMPCTL_FLIGHT_FLIGHT_H

#include "flight/options.h"
#include "recording/record.h"

struct flight;

/* @options must outlive it. */
struct flight *flight_create(const struct flight_options *options,
			     struct sink *out);
void flight_destroy(struct flight *flight);
DEFINE_DESTROY(flight)

struct sink *flight_sink(struct flight *flight);

/* How many waits have made it save. */
u64 flight_triggers(const struct flight *flight);

/* After the end record: warns if it saved nothing, or nearly everything. */
void flight_advise(const struct flight *flight);

#endif
