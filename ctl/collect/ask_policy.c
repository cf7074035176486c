// SPDX-License-Identifier: GPL-2.0
/*
 * A topic is asked about as soon as it matters. While it goes on mattering it is
 * asked about again, at intervals that grow for as long as the answer stays the
 * same, and sooner on a sign that the answer has changed.
 *
 * A machine can have more lasting waits than there is credit for. Those are deferred,
 * and the latest are taken up first, as the older ones are mostly of idle daemons.
 */
#include "collect/ask_policy.h"

#include <string.h>

#include "collect/topic_review.h"

/* Many short waits matter once they add up to this. */
#define TOTAL_NS (50 * NSEC_PER_MSEC)
/* Among many programs, a wait that may be for work has to last so long. */
#define WIDE_LASTING_NS NSEC_PER_SEC
/* A process's use of the CPU is judged over this long at most. */
#define CPU_WINDOW_NS NSEC_PER_SEC
#define FULL_PERCENT 85
/* On a crowded machine every process queues, and all get much the same answer. */
#define MAX_PROCESSES_ASKED 16

#define CPU_FINDERS (FIND_CPU_USERS | FIND_CPU_LIMIT)

static void take_clock(struct topics *t, const struct session_status *status)
{
	t->tick = status->reported;
	t->time_ns = status->time_ns;
	t->period_ns = NSEC_PER_SEC / status->hz;
	t->total_ns = TOTAL_NS;
	/* In a session as short as a snapshot, every sample matters. */
	if (status->state == STACKSAMPLER_SESSION_ENDED)
		t->total_ns = MIN(TOTAL_NS, t->tick * t->period_ns / 10 + 1);
}

static u64 spent_ns(const struct topics *t, const struct topic *topic,
		    enum activity activity)
{
	return topic->samples[activity] * t->period_ns;
}

static u64 wait_age_ns(const struct topics *t, const struct topic *topic)
{
	if (!topic->wait_began_ns || topic->wait_began_ns > t->time_ns)
		return 0;
	return t->time_ns - topic->wait_began_ns;
}

/* A tenth of the time that has passed, and a fifth of the process's demand. */
static bool is_notable(const struct topics *t, const struct topic *topic,
		       enum activity activity)
{
	const u64 *samples = topic->samples;

	return spent_ns(t, topic, activity) >= t->total_ns &&
	       samples[activity] * 10 >= t->tick - topic->first_tick &&
	       samples[activity] * 5 >= samples[ACTIVITY_RUNNING] +
						samples[ACTIVITY_FAULTING] +
						samples[ACTIVITY_READY];
}

/* Its threads then queue behind each other, and no rival can have much. */
static bool fills_machine(const struct topics *t, const struct topic *topic)
{
	return topic->samples[ACTIVITY_RUNNING] * 100 >=
	       (t->tick - topic->first_tick) * t->nr_cpus * FULL_PERCENT;
}

/* Both complete the question, and say whether it is worth asking. */
static bool process_matters(const struct topics *t, struct topic *topic)
{
	struct question *q = &topic->question;

	q->finders = 0;
	if (is_notable(t, topic, ACTIVITY_READY) && !fills_machine(t, topic))
		q->finders |= t->scope != SCOPE_ALL ? CPU_FINDERS :
			      topic->throttled	    ? FIND_CPU_LIMIT :
						      0;
	if (is_notable(t, topic, ACTIVITY_FAULTING))
		q->finders |= FIND_MEMORY_LIMIT;
	if (!q->finders || !topic->nr_threads)
		return false;
	/* The answer replaces the one before, so it has to cover as much. */
	q->finders |= topic->asked_finders;
	q->age_ns = spent_ns(t, topic, ACTIVITY_READY) +
		    spent_ns(t, topic, ACTIVITY_FAULTING);
	return true;
}

static bool wait_matters(const struct topics *t, struct topic *topic)
{
	u64 total_ns = spent_ns(t, topic, ACTIVITY_WAITING);

	topic->question.age_ns = MAX(wait_age_ns(t, topic), total_ns);
	return wait_age_ns(t, topic) >= LASTING_NS ||
	       (total_ns >= t->total_ns &&
		topic->active_ns + MIN_INTERVAL_NS >= t->time_ns);
}

static bool may_have_changed(const struct topics *t, const struct topic *topic)
{
	u64 age_ns = wait_age_ns(t, topic);

	if (topic->question.finders & ~topic->asked_finders)
		return true;
	if (topic->wait_began_ns <= topic->asked_ns || age_ns < LASTING_NS)
		return false;
	return topic->question.finders & FICKLE_FINDERS ||
	       age_ns > MIN(BACK_OFF * topic->usual_ns, FIRST_INTERVAL_NS);
}

/* Among many programs, a wait that may be for work must last, and credit be to spare. */
static bool is_worth_credit(const struct topics *t, const struct topic *topic,
			    struct ask_limits limits)
{
	if (topic->certain || !topic->key.kind)
		return true;
	return wait_age_ns(t, topic) >= WIDE_LASTING_NS &&
	       (topic->likely_idle ? limits.repeats : limits.spare);
}

static bool is_due(const struct topics *t, struct topic *topic,
		   struct ask_limits limits)
{
	u64 since_ns = t->time_ns - topic->asked_ns;

	if (topic->pending || !(topic->key.kind ? wait_matters(t, topic) :
						  process_matters(t, topic)))
		return false;
	/* The finders see the present, so the wait has to be likely to last till now. */
	if (limits.lag_ns > MIN_INTERVAL_NS &&
	    wait_age_ns(t, topic) < BACK_OFF * limits.lag_ns)
		return false;
	if (topics_are_wide(t) && !is_worth_credit(t, topic, limits))
		return false;
	if (!topic->asked_ns)
		return true;
	return limits.repeats &&
	       (since_ns >= topic->interval_ns ||
		(since_ns >= MIN_INTERVAL_NS && may_have_changed(t, topic)));
}

/* Whether nothing is to be learnt before one of its threads changes. */
static bool can_park(const struct topics *t, const struct topic *topic,
		     struct ask_limits limits)
{
	if (!topics_are_wide(t) || topic->pending || !topic->nr_threads ||
	    topic->outside)
		return false;
	if (!topic->wait_began_ns)
		return topic->active_ns + CPU_WINDOW_NS < t->time_ns;
	return !topic->certain && (topic->wait_began_ns <= topic->asked_ns ||
				   (topic->likely_idle && !limits.repeats));
}

/* Whether it would be asked about now, if the credit sufficed. */
static bool can_defer(const struct topics *t, const struct topic *topic)
{
	return topics_are_wide(t) && topic->key.kind && !topic->pending &&
	       !topic->outside && !topic->certain && !topic->likely_idle &&
	       wait_age_ns(t, topic) >= WIDE_LASTING_NS;
}

/* The caller takes it out of the unparked ones. */
static void defer(struct topics *t, struct topic *topic)
{
	topic->parked = true;
	topic->in_line.data = topic;
	g_queue_push_head_link(&t->deferred, &topic->in_line);
}

static void resume_deferred(struct topics *t, u32 most)
{
	for (; most && t->deferred.length; most--)
		topics_unpark(t, g_queue_peek_head(&t->deferred));
}

/* New topics, then the surest trouble, then by the time they take. */
static int compare_urgency(const void *a, const void *b)
{
	const struct topic *x = *(void *const *)a, *y = *(void *const *)b;
	const struct question *p = &x->question, *q = &y->question;

	return (!!x->asked_ns - !!y->asked_ns)	 ?:
		       (y->certain - x->certain) ?:
		       ((p->finders == FIND_POLLED) - (q->finders == FIND_POLLED)) ?:
		       (p->age_ns < q->age_ns) - (p->age_ns > q->age_ns);
}

static void restart_count(const struct topics *t, struct topic *topic)
{
	memset(topic->samples, 0, sizeof(topic->samples));
	topic->first_tick = t->tick;
}

static void mark_asked(struct topics *t, struct topic *topic)
{
	u64 age_ns = topic->question.age_ns;

	if (topic->wait_began_ns) {
		topic_take_example(topic, topic->example);
		topic->question.age_ns = age_ns;
	}
	if (!topic->outside)
		t->origin = topic->key.tgid;
	topic->question.origin = topic->outside ? t->origin : 0;
	topic->pending = true;
	topic->about.tick = t->tick - 1;
	topic->asked_ns = t->time_ns;
	topic->asked_finders = topic->question.finders;
	topic->usual_ns = MAX(topic->longest_ns, wait_age_ns(t, topic));
	topic->longest_ns = 0;
	t->nr_processes_asked += !topic->key.kind;
	restart_count(t, topic);
}

/* Returns those that are due, and parks what it can of the rest. */
static GPtrArray *find_due(struct topics *t, struct ask_limits limits, bool last)
{
	GPtrArray *due = g_ptr_array_new();
	struct topic *topic;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, t->unparked);
	while (g_hash_table_iter_next(&iter, (void **)&topic, NULL)) {
		/* A snapshot is too short to show who is awaited. */
		if ((last || topic_may_hold_up_target(t, topic)) &&
		    is_due(t, topic, limits)) {
			g_ptr_array_add(due, topic);
		} else if (can_park(t, topic, limits)) {
			topic->parked = true;
			g_hash_table_iter_remove(&iter);
		} else if (!limits.spare && can_defer(t, topic)) {
			defer(t, topic);
			g_hash_table_iter_remove(&iter);
		} else if (!topic->key.kind &&
			   (t->tick - topic->first_tick) * t->period_ns >
				   CPU_WINDOW_NS) {
			restart_count(t, topic);
		}
	}
	return due;
}

/* Cuts @due down to the @most urgent, and marks those as asked about. */
static void choose(struct topics *t, GPtrArray *due, u32 most)
{
	u32 kept = 0;

	g_ptr_array_sort(due, compare_urgency);
	for (u32 i = 0; i < due->len; i++) {
		struct topic *topic = due->pdata[i];

		if (kept < most && (topic->key.kind ||
				    t->nr_processes_asked < MAX_PROCESSES_ASKED)) {
			mark_asked(t, topic);
			due->pdata[kept++] = topic;
		} else if (can_defer(t, topic)) {
			defer(t, topic);
			g_hash_table_remove(t->unparked, topic);
		}
	}
	g_ptr_array_set_size(due, (int)kept);
}

GPtrArray *topics_due(struct topics *t, const struct session_status *status,
		      struct ask_limits limits)
{
	bool last = status->state == STACKSAMPLER_SESSION_ENDED;
	GPtrArray *due;

	/* During a pause nothing is new, and two answers must not share a tick. */
	if (status->reported <= t->tick && (!last || !t->tick))
		return g_ptr_array_new();
	limits.repeats &= !last;
	take_clock(t, status);
	if (limits.spare)
		resume_deferred(t, limits.most);
	topics_review(t);
	due = find_due(t, limits, last);
	choose(t, due, limits.most);
	return due;
}
