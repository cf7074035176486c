// SPDX-License-Identifier: GPL-2.0
/*
 * Threads that go on waiting must cost nothing at a drain. Of those of one topic,
 * only the one that has waited longest is reviewed. A machine also has thousands of
 * topics that only go on, and those are parked.
 *
 * A thread outside the target stays followed after the wait that led to it. Its
 * topics matter only while the target may be waiting for it.
 */
#include "collect/topic_review.h"

/* The target may wait for the same outsider again for so long after a wait. */
#define LINGER_NS NSEC_PER_SEC

static bool is_awaited(const struct topics *t, u64 tgid)
{
	return g_hash_table_contains(t->awaited, GSIZE_TO_POINTER(tgid));
}

void topics_note_hold_up(struct topics *t, const struct member *member,
			 u64 time_ns)
{
	if (member->wait_class != WAIT_IDLE &&
	    (!member->outside || is_awaited(t, member->tgid)))
		t->held_up_ns = MAX(t->held_up_ns, time_ns);
}

static bool is_stale(const struct topics *t, const struct topic *topic)
{
	bool crowded = g_hash_table_size(t->topics) > MAX_TOPICS / 2;
	u64 keep_ns = topics_are_wide(t) ? FIRST_INTERVAL_NS : MAX_INTERVAL_NS;

	return !topic->nr_threads && !topic->pending &&
	       (crowded || topic->active_ns + keep_ns < t->time_ns);
}

static void begin_review(const struct topics *t, struct topic *topic)
{
	topic->wait_began_ns = 0;
	topic->has_unreviewed &= !t->review_all;
	if (topic->culprit &&
	    g_hash_table_contains(t->exited, GUINT_TO_POINTER(topic->culprit)))
		topic->interval_ns = MIN_INTERVAL_NS;
}

/*
 * A wait that goes on is a better example than one that is over. Returns true if
 * the member needs no further review.
 */
static gboolean review_member(void *key, void *value G_GNUC_UNUSED, void *data)
{
	struct member *member = key;
	struct topic *topic = member->open;
	struct topics *t = data;

	/* A wait of unknown class leads to nobody until somebody ends it. */
	if (member->open_wait && member->wait_class == WAIT_BLOCKED)
		topics_note_hold_up(t, member, t->time_ns);
	if (!topic || topic->parked)
		return !(member->open_wait && member->outside);
	topics_extend_run(t, member, t->tick);
	if (member->activity != ACTIVITY_WAITING)
		return false;
	if (!topic->wait_began_ns || member->began_ns < topic->wait_began_ns) {
		topic->wait_began_ns = member->began_ns;
		topic->example = member;
		return false;
	}
	topic->has_unreviewed = true;
	return !member->outside;
}

static void add_to_review(void *key G_GNUC_UNUSED, void *member, void *reviewed)
{
	g_hash_table_add(reviewed, member);
}

static void review_members(struct topics *t)
{
	if (t->review_all)
		g_hash_table_foreach(t->members, add_to_review, t->reviewed);
	t->review_all = false;
	if (t->nr_blocked)
		t->held_up_ns = MAX(t->held_up_ns, t->time_ns);
	g_hash_table_foreach_remove(t->reviewed, review_member, t);
}

bool topic_may_hold_up_target(const struct topics *t, const struct topic *topic)
{
	return !topic->outside || is_awaited(t, topic->key.tgid) ||
	       (t->held_up_ns && t->held_up_ns + LINGER_NS > t->time_ns);
}

static void await_parties(void *key, void *value G_GNUC_UNUSED, void *data)
{
	const struct topic *topic = key;
	struct topics *t = data;

	if (!topic->nr_parties || !topic_may_hold_up_target(t, topic) ||
	    !(topic->wait_began_ns ||
	      topic->latest_began_ns + LINGER_NS > t->time_ns))
		return;
	for (u32 i = 0; i < topic->nr_parties; i++)
		g_hash_table_add(t->awaited, GUINT_TO_POINTER(topic->parties[i]));
}

/* Each pass adds at least one link to the chains that begin at the target. */
static void find_awaited(struct topics *t)
{
	u32 count;

	g_hash_table_remove_all(t->awaited);
	do {
		count = g_hash_table_size(t->awaited);
		g_hash_table_foreach(t->unparked, await_parties, t);
	} while (g_hash_table_size(t->awaited) > count);
}

void topics_review(struct topics *t)
{
	struct topic *topic;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, t->unparked);
	while (g_hash_table_iter_next(&iter, (void **)&topic, NULL)) {
		if (is_stale(t, topic)) {
			g_hash_table_iter_remove(&iter);
			g_hash_table_remove(t->topics, topic);
		} else {
			begin_review(t, topic);
		}
	}
	g_hash_table_remove_all(t->exited);
	review_members(t);
	find_awaited(t);
}
