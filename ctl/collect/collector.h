/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a session's events into the records of its threads and their waits. */
#ifndef SAMPCTL_COLLECT_COLLECTOR_H
#define SAMPCTL_COLLECT_COLLECTOR_H

#include "collect/objects.h"
#include "collect/topics.h"
#include "symbols/resolver.h"
#include "values/values.h"

struct collector;

/* @start_ns is when the session started. */
struct collector *collector_create(struct dictionary *dict, struct sink *sink,
				   struct resolver *resolver, u64 start_ns);
void collector_destroy(struct collector *collector);

/* From now on the target's runs get their values. The caller owns @values. */
void collector_use_values(struct collector *collector, struct values *values);

void collector_event(struct collector *collector, const struct event *event);

/* The same, where @early is the early walk of event_user_capture(). */
void collector_walked_event(struct collector *collector,
			    const struct event *event,
			    const struct early_walk *early);
struct user_capture event_user_capture(const struct event *event);

/*
 * A drain is complete: every thread is accounted for before @tick. Adds the
 * holders that are not being sampled to @outsiders, a set of thread ids.
 */
void collector_reach(struct collector *collector, u64 tick,
		     GHashTable *outsiders);

/* What the waits so far add up to. */
struct topics *collector_topics(struct collector *collector);

/* What the module has found behind them. */
struct objects *collector_objects(struct collector *collector);

/* Ends every thread at the tick that was last reached. */
void collector_finish(struct collector *collector);

#endif
