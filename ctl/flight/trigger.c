// SPDX-License-Identifier: GPL-2.0
/* Queues a save request for the start of each long wait, and one for its end. */
#include "flight/trigger.h"

/* A wait that spans N ticks lasted between N - 2 and N + 2 periods. */
#define TICK_JITTER 2

void trigger_deinit(struct trigger *trigger)
{
	g_queue_clear_full(&trigger->requests, g_free);
}

u64 trigger_delay(const struct trigger *trigger)
{
	return trigger->min_ticks + TICK_JITTER;
}

static void enqueue(struct trigger *trigger, struct save_request request)
{
	GList *before = trigger->requests.tail;

	while (before &&
	       ((struct save_request *)before->data)->from > request.from)
		before = before->prev;
	g_queue_insert_after(&trigger->requests, before,
			     g_memdup2(&request, sizeof(request)));
}

static void fire(struct trigger *trigger, struct thread_history *history, u64 tick)
{
	enqueue(trigger, (struct save_request){ tick, tick + trigger->min_ticks,
						history });
	history->nr_requests++;
	history->watched = false;
	history->triggered = true;
}

void trigger_check(struct trigger *trigger, struct thread_history *history,
		   u64 now)
{
	const struct run_record *run = history_open_run(history);

	if (history->watched && now >= run->tick + trigger_delay(trigger))
		fire(trigger, history, run->tick);
}

/* Time before the session and in pauses does not count. */
static bool is_long(const struct trigger *trigger, const struct run_record *run)
{
	if (!run->wake.time_ns || run->state == STATE_RUNNABLE)
		return run->count >= trigger->min_ticks;
	return run->count + TICK_JITTER >= trigger->min_ticks &&
	       (s64)run->wake.time_ns - run->since_ns >= (s64)trigger->min_ns;
}

void trigger_run_ended(struct trigger *trigger, struct thread_history *history,
		       const struct run_record *run)
{
	u64 end = run->tick + run->count;

	if (history->watched && is_long(trigger, run))
		fire(trigger, history, run->tick);
	/* Save the wait's end too, however late: it has the length and waker. */
	if (history->triggered && (run->wake.time_ns || run->wake.kind))
		enqueue(trigger, (struct save_request){ end, end, NULL });
	history->watched = false;
	history->triggered = false;
}

bool trigger_next(struct trigger *trigger, u64 now, struct save_request *request)
{
	const struct save_request *first = g_queue_peek_head(&trigger->requests);

	if (!first || now < first->from + trigger_delay(trigger))
		return false;
	*request = *first;
	g_free(g_queue_pop_head(&trigger->requests));
	if (request->history)
		request->history->nr_requests--;
	return true;
}
