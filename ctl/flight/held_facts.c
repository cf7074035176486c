// SPDX-License-Identifier: GPL-2.0
/* Keeps facts by answer, and notes when a later answer replaces one. */
#include "flight/held_facts.h"

#include <string.h>

/* The finders renew the answer about a wait that goes on well within this. */
#define LIFETIME_SECONDS 120
#define MAX_ANSWERS 16384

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
	GArray *facts;
};

struct held_facts {
	GQueue answers; /* As they came. */
	GHashTable *latest; /* A set of answers, with one for each key. */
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
	if (facts->answers.length > MAX_ANSWERS)
		drop(facts, facts->answers.head);
}

/* From each process that has been saved to the new number of one of its threads. */
static GHashTable *saved_processes(GHashTable *histories)
{
	GHashTable *numbers = g_hash_table_new(NULL, NULL);
	const struct thread_history *history;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, histories);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&history)) {
		if (history->number)
			g_hash_table_insert(numbers,
					    GUINT_TO_POINTER(history->thread.tgid),
					    GUINT_TO_POINTER(history->number));
	}
	return numbers;
}

/* The thread that was asked about may be gone: any other of its process will do. */
static u32 number_for(const struct held_answer *answer, GHashTable *histories,
		      GHashTable *processes)
{
	const struct thread_history *history =
		g_hash_table_lookup(histories, GUINT_TO_POINTER(answer->thread));

	if (history && history->number)
		return history->number;
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(processes,
				    GUINT_TO_POINTER(answer->key.tgid)));
}

static void write_answer(const struct held_answer *answer, u32 number,
			 struct sink *out)
{
	struct record record = { .type = RECORD_FACT };

	for (u32 i = 0; i < answer->facts->len; i++) {
		record.fact = g_array_index(answer->facts, struct fact_record, i);
		record.fact.thread = number;
		sink_put(out, &record);
	}
}

void held_facts_save(struct held_facts *facts, GHashTable *histories,
		     const struct window *window)
{
	g_autoptr(GHashTable) processes = NULL;

	for (GList *link = facts->answers.head, *next; link; link = next) {
		const struct held_answer *answer = link->data;
		u32 number;

		next = link->next;
		if (answer->tick >= window->to ||
		    answer->replaced_tick <= window->from)
			continue;
		processes = processes ?: saved_processes(histories);
		number = number_for(answer, histories, processes);
		if (number) {
			write_answer(answer, number, window->out);
			drop(facts, link);
		}
	}
}

void held_facts_forget(struct held_facts *facts, u64 tick, u32 hz)
{
	for (GList *link = facts->answers.head, *next; link; link = next) {
		const struct held_answer *answer = link->data;

		next = link->next;
		if (answer->replaced_tick <= tick ||
		    answer->tick + (u64)LIFETIME_SECONDS * hz <= tick)
			drop(facts, link);
	}
}
