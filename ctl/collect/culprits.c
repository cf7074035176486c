// SPDX-License-Identifier: GPL-2.0
/* Keeps the finders within their share of the CPU, and bounds who is followed. */
#include "collect/culprits.h"

#include "collect/finder_thread.h"
#include "util/clock.h"

#define MAX_PENDING 256
#define MAX_FACTS 32

/* The finders may use so much CPU time at once, and a fiftieth in the long run. */
#define MAX_CREDIT_NS ((s64)(2 * NSEC_PER_SEC))
#define CPU_DIVISOR 50
/* A whole machine always has something to ask about. */
#define MACHINE_CPU_DIVISOR 1000

/* The rest of the module's places are left to the holders of locks. */
#define MAX_FOLLOWED (STACKSAMPLER_MAX_FOLLOWED * 3 / 4)
#define MAX_HOPS 6
#define MAX_REMEMBERED 4096

struct culprits {
	struct dictionary *dict;
	struct sink *sink;
	struct finder_thread *thread;
	GHashTable *hops; /* From a followed thread to its distance from the target. */
	GHashTable *pending; /* The topics that the finders have yet to answer. */
	s64 credit_ns;
	u64 cost_ns; /* The finders' CPU time, and the time, when that was set. */
	u64 time_ns;
};

struct culprits *culprits_create(struct dictionary *dict, struct sink *sink,
				 GError **err)
{
	struct finder_thread *thread = finder_thread_create(err);
	struct culprits *c;

	if (!thread)
		return NULL;
	c = g_new0(struct culprits, 1);
	c->dict = dict;
	c->sink = sink;
	c->thread = thread;
	c->hops = g_hash_table_new(NULL, NULL);
	c->pending = g_hash_table_new(NULL, NULL);
	c->credit_ns = MAX_CREDIT_NS;
	return c;
}

void culprits_destroy(struct culprits *c)
{
	finder_thread_destroy(c->thread);
	g_hash_table_destroy(c->pending);
	g_hash_table_destroy(c->hops);
	g_free(c);
}

static void put_fact(struct culprits *c, const struct topic *topic,
		     const struct finder_fact *fact)
{
	struct record record = { RECORD_FACT, .fact = topic->about };

	record.fact.kind = fact->kind;
	record.fact.who =
		(struct thread_ref){ fact->tid, fact->tgid,
				     dictionary_string(c->dict, fact->comm) };
	record.fact.name = dictionary_string(c->dict, fact->name);
	record.fact.detail = dictionary_string(c->dict, fact->detail);
	record.fact.scope = dictionary_string(c->dict, fact->scope);
	record.fact.value = fact->value;
	sink_put(c->sink, &record);
}

static void follow(struct culprits *c, const struct topics *topics, u32 waiter,
		   u32 tid, GHashTable *outsiders)
{
	u32 hops = 1 + GPOINTER_TO_UINT(
			       g_hash_table_lookup(c->hops,
						   GUINT_TO_POINTER(waiter)));

	if (hops > MAX_HOPS || topics_has_thread(topics, tid) ||
	    topics_nr_outside(topics) + g_hash_table_size(outsiders) >=
		    MAX_FOLLOWED)
		return;
	if (g_hash_table_size(c->hops) == MAX_REMEMBERED)
		g_hash_table_remove_all(c->hops);
	g_hash_table_insert(c->hops, GUINT_TO_POINTER(tid),
			    GUINT_TO_POINTER(hops));
	g_hash_table_add(outsiders, GUINT_TO_POINTER(tid));
}

static void take_answers(struct culprits *c, struct topics *topics,
			 struct objects *objects, GHashTable *outsiders)
{
	for (;;) {
		struct finder_request *request __destroy(finder_request) =
			finder_thread_answer(c->thread);
		const GPtrArray *facts;
		struct topic *topic;

		if (!request)
			return;
		topic = request->owner;
		g_hash_table_remove(c->pending, topic);
		facts = request->inquiry->facts;
		topic->cut_short = request->inquiry->cut_short;
		if (!topics_answer(topics, topic, facts))
			continue;
		objects_join_answer(objects, topic->key.kind, topic->key.tgid,
				    &topic->about, c->time_ns);
		for (u32 i = 0; i < MIN(facts->len, MAX_FACTS); i++) {
			const struct finder_fact *fact = facts->pdata[i];

			put_fact(c, topic, fact);
			if (fact->follow && fact->tid)
				follow(c, topics, topic->question.tid,
				       fact->tid, outsiders);
		}
	}
}

static void update_credit(struct culprits *c, const struct session_status *status)
{
	u64 cost_ns = finder_thread_cost_ns(c->thread), time_ns = status->time_ns;

	c->credit_ns += (s64)((time_ns - c->time_ns) /
			      (status->all ? MACHINE_CPU_DIVISOR : CPU_DIVISOR));
	c->credit_ns =
		MIN(c->credit_ns, MAX_CREDIT_NS) - (s64)(cost_ns - c->cost_ns);
	c->cost_ns = cost_ns;
	c->time_ns = time_ns;
}

/* Half of the credit is kept for topics that have had no answer yet. */
static void ask(struct culprits *c, struct topics *topics,
		const struct session_status *status, bool behind)
{
	u32 room = MAX_PENDING - g_hash_table_size(c->pending);
	struct ask_limits limits = {
		.most = c->credit_ns > 0 ? room : 0,
		.spare = c->credit_ns > MAX_CREDIT_NS / 2,
		.repeats = c->credit_ns > MAX_CREDIT_NS / 2,
		.lag_ns = behind ? now_ns() - status->time_ns : 0,
	};
	g_autoptr(GPtrArray) due = topics_due(topics, status, limits);
	GQueue requests = G_QUEUE_INIT;

	for (u32 i = 0; i < due->len; i++) {
		struct finder_request *request = g_new0(struct finder_request, 1);
		struct topic *topic = due->pdata[i];

		request->inquiry = inquiry_create(&topic->question);
		request->owner = topic;
		g_hash_table_add(c->pending, topic);
		g_queue_push_tail(&requests, request);
	}
	finder_thread_ask(c->thread, &requests);
}

/* With no fact at all, a read that awaits work would pass for one that awaits a reply. */
static void put_unanswered(void *key, void *value G_GNUC_UNUSED, void *c)
{
	const struct topic *topic = key;

	if (!topic->digest && topic->question.finders & (FIND_PEER | FIND_POLLED))
		put_fact(c, topic,
			 &(struct finder_fact){ FACT_NOTHING,
						.detail = "out of time" });
}

void culprits_step(struct culprits *c, struct topics *topics,
		   struct objects *objects, const struct session_status *status,
		   bool behind, GHashTable *outsiders)
{
	update_credit(c, status);
	/* Asking comes first, as it also finds out which waits still go on. */
	ask(c, topics, status, behind);
	if (status->state == STACKSAMPLER_SESSION_ENDED)
		finder_thread_finish(c->thread);
	take_answers(c, topics, objects, outsiders);
	if (status->state != STACKSAMPLER_SESSION_ENDED ||
	    !g_hash_table_size(c->pending))
		return;
	g_hash_table_foreach(c->pending, put_unanswered, c);
	dictionary_note(c->dict, 0,
			"the search for who is behind some waits did not end in time");
}
