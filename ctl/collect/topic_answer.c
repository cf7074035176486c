// SPDX-License-Identifier: GPL-2.0
/* Compares an answer with the one before by a digest, and backs off while they agree. */
#include "collect/topic_answer.h"

#include "collect/topic_table.h"

/* Only the best fact and the best culprit count: shares and also-rans waver. */
static u32 digest_of(const GPtrArray *facts, u32 *culprit)
{
	const struct finder_fact *fact = facts->pdata[0];
	u32 digest = g_str_hash(fact->name ?: "") + fact->kind;

	*culprit = 0;
	if (fact->kind == FACT_NOTHING)
		return 0;
	for (u32 i = 0; i < facts->len && !*culprit; i++) {
		fact = facts->pdata[i];
		*culprit = fact->tid;
	}
	return (digest * 31 + fact->tgid) << 1 | 1;
}

static void keep_parties(struct topic *topic, const GPtrArray *facts)
{
	u32 latest = 0;

	topic->nr_parties = 0;
	for (u32 i = 0; i < facts->len && topic->nr_parties < MAX_TOPIC_PARTIES;
	     i++) {
		const struct finder_fact *fact = facts->pdata[i];

		if (fact->follow && fact->tgid != latest)
			topic->parties[topic->nr_parties++] = latest = fact->tgid;
	}
}

static bool says_it_awaits_work(const GPtrArray *facts)
{
	for (u32 i = 0; i < facts->len; i++) {
		const struct finder_fact *fact = facts->pdata[i];

		if (fact->kind != FACT_DESCRIPTOR ||
		    (fact->value != DESCRIPTOR_LISTENER &&
		     fact->value != DESCRIPTOR_INTERNAL))
			return false;
	}
	return true;
}

/* The wake-ups that end such waits say who is at the other end just now. */
static bool has_brisk_peer(const struct topic *topic)
{
	return !(topic->asked_finders & ~(FIND_PEER | FIND_POLLED)) &&
	       topic->usual_ns < LASTING_NS;
}

/* A process's load changes slowly, and what it listens to hardly ever. */
static u64 first_interval_ns(const struct topic *topic, const GPtrArray *facts,
			     bool found)
{
	if (!topic->key.kind)
		return FIRST_INTERVAL_NS * BACK_OFF;
	if (says_it_awaits_work(facts) || (found && has_brisk_peer(topic)))
		return MAX_INTERVAL_NS;
	return found ? FIRST_INTERVAL_NS : MIN_INTERVAL_NS;
}

bool topics_answer(struct topics *t, struct topic *topic, const GPtrArray *facts)
{
	bool same_wait = topic->wait_began_ns &&
			 topic->wait_began_ns <= topic->asked_ns;
	u32 culprit, digest = digest_of(facts, &culprit);
	/* Once the wait is over, finding nothing refutes nothing. */
	bool valid = digest || !topic->digest || same_wait || !topic->key.kind;

	valid &= !(topic->cut_short && topic->digest);
	topic->pending = false;
	t->nr_processes_asked -= !topic->key.kind;
	if (topic->interval_ns && (digest == topic->digest || !valid))
		topic->interval_ns =
			MIN(topic->interval_ns * BACK_OFF, MAX_INTERVAL_NS);
	else
		topic->interval_ns = first_interval_ns(topic, facts, digest);
	if (valid) {
		topic->digest = digest;
		topic->awaits_work = says_it_awaits_work(facts);
		topic->culprit = culprit;
		keep_parties(topic, facts);
	}
	return valid;
}
