// SPDX-License-Identifier: GPL-2.0
/* Has several threads unwind a drain's captures before the collector takes each. */
#include "collect/batch.h"

#include "util/turns.h"

/* To look at the clock costs about as much as a small event. */
#define EVENTS_PER_LOOK 32

/* The stack that an interrupt happened upon is seldom wanted. */
static bool is_unwound(const struct event *event)
{
	return event->nr_regs && (event->cmd != STACKSAMPLER_CMD_WAKER ||
				  event->context == STACKSAMPLER_CONTEXT_TASK);
}

/* The maps of many new processes are then read side by side, and while we unwind. */
static void read_maps_ahead(const GPtrArray *events, struct resolver *resolver)
{
	u32 tgid = 0;

	for (u32 i = 0; i < events->len; i++) {
		const struct event *event = events->pdata[i];

		if (is_unwound(event) && event->tgid != tgid) {
			tgid = event->tgid;
			resolver_read_ahead(resolver, tgid, event->time_ns);
		}
	}
}

static struct user_capture *walk_early(const GPtrArray *events,
				       struct resolver *resolver, u32 nr_threads)
{
	struct user_capture *captures = g_new0(struct user_capture, events->len);

	for (u32 i = 0; i < events->len; i++) {
		if (is_unwound(events->pdata[i]))
			captures[i] = event_user_capture(events->pdata[i]);
	}
	resolver_walk_early(resolver, captures, events->len, nr_threads);
	return captures;
}

void batch_collect(const GPtrArray *events, struct collector *collector,
		   struct resolver *resolver, u32 nr_threads)
{
	g_autofree struct user_capture *captures = NULL;

	read_maps_ahead(events, resolver);
	if (nr_threads > 1)
		captures = walk_early(events, resolver, nr_threads);
	for (u32 i = 0; i < events->len; i++) {
		if (captures) {
			collector_walked_event(collector, events->pdata[i],
					       &captures[i].early);
			g_free(captures[i].early.frames);
		} else {
			collector_event(collector, events->pdata[i]);
		}
		if (!(i % EVENTS_PER_LOOK))
			turns_rest();
	}
}
