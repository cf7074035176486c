/* SPDX-License-Identifier: GPL-2.0 */
/* The thread that keeps a session's buffer empty. It alone uses the socket. */
#ifndef SAMPCTL_COLLECT_DRAINER_H
#define SAMPCTL_COLLECT_DRAINER_H

#include "netlink/session.h"

struct drainer;

struct batch {
	GPtrArray *events;
	GByteArray *replies; /* The stacks of the events lie here. */
	GAsyncQueue *spares; /* Where @replies goes in the end. */
	struct session_status status;
	size_t size;
	u64 cpu_ns; /* What this process had used by then. */
	u32 loss_causes; /* So far. A set of enum loss_cause. */
	GError *error; /* If set, no more batches come. */
};

void batch_destroy(struct batch *batch);
DEFINE_DESTROY(batch)

/*
 * @status is that of the session which @transport has just started. The caller's
 * thread is the one that takes the batches. The drainer inherits its present nice
 * value, and @main_nice is the one that it goes back to.
 */
struct drainer *drainer_create(struct transport *transport,
			       const struct session_status *status,
			       int main_nice, GError **err);
void drainer_destroy(struct drainer *drainer);

/* Waits for the next batch. None comes after that of an ended session. */
struct batch *drainer_next(struct drainer *drainer);
bool drainer_has_next(struct drainer *drainer);

/* Stops the session. Safe in a signal handler. */
void drainer_stop(struct drainer *drainer);

/* It takes effect after the next drain, which drainer_hurry() brings forward. */
void drainer_follow(struct drainer *drainer, u32 tid);
void drainer_hurry(struct drainer *drainer);

#endif
