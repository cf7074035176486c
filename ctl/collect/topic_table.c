// SPDX-License-Identifier: GPL-2.0
/* Finds a topic by its key, and counts its threads and samples. */
#include "collect/topic_table.h"

#include <string.h>

static guint hash_topic(const void *data)
{
	const struct topic *topic = data;

	return hash_bits((topic->key.tgid << 40) ^ ((u64)topic->key.detail << 20) ^
				 topic->key.resource ^ (uintptr_t)topic->key.kind,
			 32);
}

static gboolean same_topic(const void *a, const void *b)
{
	const struct topic *x = a, *y = b;

	return !memcmp(&x->key, &y->key, sizeof(x->key));
}

GHashTable *topic_set_create(void)
{
	return g_hash_table_new_full(hash_topic, same_topic, g_free, NULL);
}

void topics_unpark(struct topics *t, struct topic *topic)
{
	if (!topic || !topic->parked)
		return;
	topic->parked = false;
	if (g_steal_pointer(&topic->in_line.data))
		g_queue_unlink(&t->deferred, &topic->in_line);
	g_hash_table_add(t->unparked, topic);
	if (topic->example)
		g_hash_table_add(t->reviewed, (void *)topic->example);
}

struct topic *topics_join(struct topics *t, const struct member *member,
			  const void *kind, u32 resource, u32 detail)
{
	struct topic wanted, *topic;

	wanted.key = (typeof(wanted.key)){ kind, member->tgid, resource, detail };
	topic = g_hash_table_lookup(t->topics, &wanted);
	if (!topic) {
		if (g_hash_table_size(t->topics) >= MAX_TOPICS)
			return NULL;
		topic = g_new0(struct topic, 1);
		topic->key = wanted.key;
		topic->first_tick = t->tick;
		topic->outside = member->outside;
		g_hash_table_add(t->topics, topic);
		g_hash_table_add(t->unparked, topic);
	}
	topic->nr_threads++;
	return topic;
}

void topics_leave(struct topics *t, struct topic **topic)
{
	if (*topic && !--(*topic)->nr_threads)
		topics_unpark(t, *topic);
	*topic = NULL;
}

void topics_extend_run(struct topics *t, struct member *member, u64 end_tick)
{
	if (member->activity == ACTIVITY_WAITING)
		member->counted_tick =
			MAX(member->counted_tick, member->open->first_tick);
	if (end_tick <= member->counted_tick)
		return;
	member->open->samples[member->activity] +=
		end_tick - member->counted_tick;
	member->open->active_ns = MAX(member->open->active_ns, t->time_ns);
	member->counted_tick = end_tick;
}

void topic_take_example(struct topic *topic, const struct member *member)
{
	if (topic->pending)
		return;
	topic->question = *member->question;
	topic->about = member->about;
}
