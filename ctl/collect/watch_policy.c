// SPDX-License-Identifier: GPL-2.0
/* Shares the module's few watched words among the locks that have waiters. */
#include "collect/watch_policy.h"

#include <unistd.h>

#include "waits/futex.h"

/* A word that nobody has waited on for this long is no longer watched. */
#define WORD_LIFETIME_NS (2 * NSEC_PER_SEC)
#define MAX_REMEMBERED 4096

struct watch {
	struct word_address word; /* Free if its address is 0. */
	u32 waiters;
	u64 seen_ns;
};

struct watch_policy {
	struct watch watches[STACKSAMPLER_MAX_WORDS];
	bool changed;
	GHashTable *waiting; /* From a thread to the watch that its open wait holds. */

	u32 own_tgid;
	GHashTable *followed;
	GArray *to_follow;
};

struct watch_policy *watch_policy_create(void)
{
	struct watch_policy *policy = g_new0(struct watch_policy, 1);

	policy->waiting = g_hash_table_new(NULL, NULL);
	policy->own_tgid = getpid();
	policy->followed = g_hash_table_new(NULL, NULL);
	policy->to_follow = g_array_new(FALSE, FALSE, sizeof(u32));
	return policy;
}

void watch_policy_destroy(struct watch_policy *policy)
{
	g_array_unref(policy->to_follow);
	g_hash_table_destroy(policy->followed);
	g_hash_table_destroy(policy->waiting);
	g_free(policy);
}

void watch_policy_follow(struct watch_policy *policy, u32 tid)
{
	/* The module passes over a thread that it follows already. */
	if (g_hash_table_size(policy->followed) == MAX_REMEMBERED)
		g_hash_table_remove_all(policy->followed);
	if (tid && policy->to_follow->len < STACKSAMPLER_MAX_FOLLOWED &&
	    g_hash_table_add(policy->followed, GUINT_TO_POINTER(tid)))
		g_array_append_val(policy->to_follow, tid);
}

/* A new word replaces the one longest unused. NULL if all have waiters. */
static struct watch *find_watch(struct watch_policy *policy, u32 tgid, u64 address)
{
	struct watch *stalest = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(policy->watches); i++) {
		struct watch *watch = &policy->watches[i];

		if (watch->word.address == address && watch->word.tgid == tgid)
			return watch;
		if (!watch->waiters &&
		    (!stalest || watch->seen_ns < stalest->seen_ns))
			stalest = watch;
	}
	if (stalest) {
		stalest->word = (struct word_address){ tgid, address };
		policy->changed = true;
	}
	return stalest;
}

static void see_wait_end(struct watch_policy *policy, const struct event *event)
{
	struct watch *watch;

	if (g_hash_table_steal_extended(policy->waiting,
					GSIZE_TO_POINTER(event->thread), NULL,
					(void **)&watch)) {
		watch->waiters--;
		watch->seen_ns = event->time_ns;
	}
}

static void see_samples(struct watch_policy *policy, const struct event *event)
{
	bool open = event->flags & STACKSAMPLER_F_OPEN;
	struct watch *watch = NULL;

	if (event->captured || event->woken_ns || !open)
		see_wait_end(policy, event);

	if (event->since_ns && futex_likely_owner(event))
		watch = find_watch(policy, event->tgid,
				   futex_likely_owner(event));
	if (!watch)
		return;
	watch->seen_ns = event->time_ns;
	if (open && !event->woken_ns) {
		watch->waiters++;
		g_hash_table_insert(policy->waiting,
				    GSIZE_TO_POINTER(event->thread), watch);
	}
}

void watch_policy_observe(struct watch_policy *policy, const struct event *event)
{
	if (event->cmd == STACKSAMPLER_CMD_SAMPLES)
		see_samples(policy, event);
	else if (event->cmd != STACKSAMPLER_CMD_WAKER &&
		 event->flags & STACKSAMPLER_F_OUTSIDE &&
		 event->tgid != policy->own_tgid)
		watch_policy_follow(policy, event->tid);
}

void watch_policy_apply(struct watch_policy *policy,
			struct transport *transport, u64 time_ns)
{
	struct word_address words[STACKSAMPLER_MAX_WORDS];
	size_t count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(policy->watches); i++) {
		struct watch *watch = &policy->watches[i];

		if (!watch->word.address)
			continue;
		if (watch->waiters ||
		    watch->seen_ns + WORD_LIFETIME_NS > time_ns) {
			words[count++] = watch->word;
		} else {
			*watch = (struct watch){};
			policy->changed = true;
		}
	}
	if (policy->changed)
		session_watch(transport, words, count, NULL);
	policy->changed = false;

	if (policy->to_follow->len)
		session_follow(transport, (u32 *)policy->to_follow->data,
			       policy->to_follow->len, NULL);
	g_array_set_size(policy->to_follow, 0);
}
