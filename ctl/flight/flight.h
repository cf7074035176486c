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

/*
 * Ends the recording now, even inside a window. What is saved later makes another,
 * with its threads numbered afresh: @out must be an excerpt.
 */
void flight_end_recording(struct flight *flight);

/* No window is open or about to be. */
bool flight_is_quiet(const struct flight *flight);

/* A window is open, and the recording has at least a second of it. */
bool flight_can_split(const struct flight *flight);

/* It has run long enough to save whatever an older session would from now on. */
bool flight_is_warm(const struct flight *flight);

/* Whether @tgid is a process of the target, and has not exited. */
bool flight_has_process(const struct flight *flight, u32 tgid);

/* How many threads the session has had. */
u32 flight_nr_threads(const struct flight *flight);

/* After the end record: warns if it saved nothing, or nearly everything. */
void flight_advise(const struct flight *flight);

#endif
