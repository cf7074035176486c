/* SPDX-License-Identifier: GPL-2.0 */
/* Records a session to its files, for as long as it lasts. */
#ifndef SAMPCTL_RECORDER_RECORDER_H
#define SAMPCTL_RECORDER_RECORDER_H

#include "collect/sampler.h"
#include "flight/options.h"
#include "recorder/series.h"

struct recorder;

struct recorder_options {
	struct sampler_options sampler;
	struct flight_options flight;
	const char *output;
	bool detach;
};

/* Opens the output. @options must outlive the recorder. */
struct recorder *recorder_create(const struct recorder_options *options,
				 GError **err);
void recorder_destroy(struct recorder *recorder);

/* Starts the session. If that succeeds, recorder_close() must follow. */
bool recorder_start(struct recorder *recorder, GError **err);

/* Records one drain. After a failure, only recorder_close() may follow. */
bool recorder_step(struct recorder *recorder, GError **err);
bool recorder_ended(const struct recorder *recorder);

/* Asks it to end; go on stepping until it has. Safe in a signal handler. */
void recorder_stop(struct recorder *recorder);

/* Closes the session, having left @failure or NULL for "status" and "stop". */
void recorder_close(struct recorder *recorder, const GError *failure);

/* It stays the same when the session is renewed. */
u32 recorder_id(const struct recorder *recorder);

/* As of the latest step, and until recorder_close(). */
const struct session_status *recorder_status(const struct recorder *recorder);

const struct series *recorder_series(const struct recorder *recorder);

/* After the end: warns if the flight recorder's options did not suit. */
void recorder_advise(const struct recorder *recorder);

#endif
