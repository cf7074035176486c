/* SPDX-License-Identifier: GPL-2.0 */
/* Turns what the module found behind a wait in the kernel into fact records. */
#ifndef SAMPCTL_COLLECT_OBJECTS_H
#define SAMPCTL_COLLECT_OBJECTS_H

#include "collect/resources.h"

struct objects;

struct objects *objects_create(struct dictionary *dict, struct sink *sink,
			       struct resolver *resolver,
			       struct classifier *classifier,
			       const struct thread_table *threads,
			       const struct resources *resources);
void objects_destroy(struct objects *objects);

/* An OBJECT event, about the latest capture of @waiter. */
void objects_take(struct objects *objects, const struct live_thread *waiter,
		  const struct event *event);

/*
 * After each drain, which has reached @tick. Sends the facts that are new, and adds
 * the threads that they name, unless those are sampled already, to @outsiders.
 */
void objects_flush(struct objects *objects, u64 tick, GHashTable *outsiders);

/*
 * Two sets of facts about one wait would replace each other. So where a kind of
 * wait has finders, the facts of its object are sent only by this, at the head of
 * each of their answers. @about has the fields that the answer's facts share.
 */
void objects_join_answer(struct objects *objects, const struct wait_kind *kind,
			 u32 tgid, const struct fact_record *about, u64 time_ns);

#endif
