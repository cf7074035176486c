// SPDX-License-Identifier: GPL-2.0
/* Keeps facts by answer, and notes when a later answer replaces one. */
#include "flight/held_facts.h"

#include <string.h>

/* The finders renew the answer about a wait that goes on well within this. */
#define LIFETIME_SECONDS 120
#define MAX_ANSWERS 16384
/* To go through all answers at each drain would cost too much. */
#define FORGET_SECONDS 2

/* The facts of one wait and one tick. */
struct held_answer {
	struct {
		u32 tgid;
		u32 resource;
		u32 syscall;
		u32 kernel_stack;
		u32 user_stack;
	} key;
	u32 thread;
	u64 tick;
	u64 replaced_tick;
	u32 nr_saved; /* How many of its facts the recording has. */
	u64 window; /* The serial number of the latest that it stood in. */
	GArray *facts;
};

struct held_facts {
	GQueue answers; /* As they came. */
	GHashTable *latest; /* A set of answers, with one for each key. */
	u64 next_forget_tick;
};

static guint hash_answer(const void *data)
{
	const struct held_answer *answer = data;

	return hash_bits((u64)answer->key.tgid << 40 ^
				 (u64)answer->key.user_stack << 20 ^
				 answer->key.resource,
			 32);
}

static gboolean same_key(const void *a, const void *b)
{
	const struct held_answer *x = a, *y = b;

	return !memcmp(&x->key, &y->key, sizeof(x->key));
}

struct held_facts *held_facts_create(void)
{
	struct held_facts *facts = g_new0(struct held_facts, 1);

	facts->latest = g_hash_table_new(hash_answer, same_key);
	return facts;
}

static void drop(struct held_facts *facts, GList *link)
{
	struct held_answer *answer = link->data;

	if (g_hash_table_lookup(facts->latest, answer) == answer)
		g_hash_table_remove(facts->latest, answer);
	g_queue_delete_link(&facts->answers, link);
	g_array_unref(answer->facts);
	g_free(answer);
}

void held_facts_destroy(struct held_facts *facts)
{
	while (facts->answers.head)
		drop(facts, facts->answers.head);
	g_hash_table_destroy(facts->latest);
	g_free(facts);
}

void held_facts_add(struct held_facts *facts, const struct fact_record *fact,
		    u32 tgid)
{
	struct held_answer new = {
		.key = { tgid, fact->resource, fact->syscall,
			 fact->kernel_stack, fact->user_stack },
		.thread = fact->thread,
		.tick = fact->tick,
		.replaced_tick = UINT64_MAX,
	};
	struct held_answer *answer = g_hash_table_lookup(facts->latest, &new);

	if (!answer || answer->tick != fact->tick) {
		if (answer)
			answer->replaced_tick = fact->tick;
		new.facts = g_array_new(FALSE, FALSE, sizeof(*fact));
		answer = g_memdup2(&new, sizeof(new));
		g_hash_table_add(facts->latest, answer);
		g_queue_push_tail(&facts->answers, answer);
	}
	g_array_append_vals(answer->facts, fact, 1);
	answer->window = 0;
	if (facts->answers.length > MAX_ANSWERS)
		drop(facts, facts->answers.head);
}

static void write_answer(struct held_answer *answer, u32 number,
			 struct history_table *histories)
{
	struct record record = { .type = RECORD_FACT };

	for (u32 i = 0; i < answer->facts->len; i++) {
		record.fact = g_array_index(answer->facts, struct fact_record, i);
		record.fact.thread = number;
		if (i >= answer->nr_saved)
			sink_put(histories->window->out, &record);
		history_table_want(histories, record.fact.who.tgid);
	}
	answer->nr_saved = answer->facts->len;
	answer->window = histories->window->serial;
}

static bool stands_in(const struct held_answer *answer,
		      const struct window *window)
{
	return answer->tick < window->to && answer->replaced_tick > window->from;
}

void held_facts_save(struct held_facts *facts, struct history_table *histories)
{
	for (GList *link = facts->answers.head; link; link = link->next) {
		struct held_answer *answer = link->data;
		u32 number;

		if (answer->window == histories->window->serial ||
		    !stands_in(answer, histories->window))
			continue;
		number = history_table_saved_number(histories, answer->thread,
						    answer->key.tgid);
		if (number)
			write_answer(answer, number, histories);
	}
}

void held_facts_end_recording(struct held_facts *facts)
{
	for (GList *link = facts->answers.head; link; link = link->next)
		((struct held_answer *)link->data)->nr_saved = 0;
}

void held_facts_forget(struct held_facts *facts, u64 tick, u32 hz)
{
	if (tick < facts->next_forget_tick)
		return;
	facts->next_forget_tick = tick + (u64)FORGET_SECONDS * hz;
	for (GList *link = facts->answers.head, *next; link; link = next) {
		const struct held_answer *answer = link->data;

		next = link->next;
		if (answer->replaced_tick <= tick ||
		    answer->tick + (u64)LIFETIME_SECONDS * hz <= tick)
			drop(facts, link);
	}
}
