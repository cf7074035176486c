// SPDX-License-Identifier: GPL-2.0
/* Has several threads unwind a drain's captures before the collector takes each. */
#include "collect/batch.h"

/* The stack that an interrupt happened upon is seldom wanted. */
static bool is_unwound(const struct event *event)
{
	return event->nr_regs && (event->cmd != STACKSAMPLER_CMD_WAKER ||
				  event->context == STACKSAMPLER_CONTEXT_TASK);
}

void batch_collect(const GPtrArray *events, struct collector *collector,
		   struct resolver *resolver, u32 nr_threads)
{
	g_autofree struct user_capture *captures = NULL;

	if (nr_threads == 1) {
		for (u32 i = 0; i < events->len; i++)
			collector_event(collector, events->pdata[i]);
		return;
	}

	captures = g_new0(struct user_capture, events->len);
	for (u32 i = 0; i < events->len; i++) {
		if (is_unwound(events->pdata[i]))
			captures[i] = event_user_capture(events->pdata[i]);
	}
	resolver_walk_early(resolver, captures, events->len, nr_threads);
	for (u32 i = 0; i < events->len; i++) {
		collector_walked_event(collector, events->pdata[i],
				       &captures[i].early);
		g_free(captures[i].early.frames);
	}
}
