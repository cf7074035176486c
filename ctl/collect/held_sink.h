/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps a dictionary's records back until the session's record has gone ahead. */
#ifndef SAMPCTL_COLLECT_HELD_SINK_H
#define SAMPCTL_COLLECT_HELD_SINK_H

#include <glib.h>

#include "recording/record.h"

struct held_sink {
	struct sink sink;
	struct sink *out;
	GArray *records; /* NULL once they are released. */
};

void held_sink_init(struct held_sink *held, struct sink *out);
void held_sink_deinit(struct held_sink *held);

/* Passes on the records so far, and from now on each as it comes. */
void held_sink_release(struct held_sink *held);

#endif
