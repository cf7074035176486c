// SPDX-License-Identifier: GPL-2.0
/* Keeps a finder's facts, its passes and the readings that it shares. */
#include "waits/finders/search.h"

#include <unistd.h>

#include "util/clock.h"

/* Counted references: one for its round, and one for each use by a search. */
struct shared_reading {
	const struct reading_type *type;
	void *data;
};

struct round {
	GHashTable *readings; /* By type. */
};

static void reading_clear(void *data)
{
	struct shared_reading *reading = data;

	if (reading->data)
		reading->type->destroy(reading->data);
}

static void reading_put(void *reading)
{
	g_rc_box_release_full(reading, reading_clear);
}

struct round *round_create(void)
{
	struct round *round = g_new(struct round, 1);

	round->readings = g_hash_table_new_full(NULL, NULL, NULL, reading_put);
	return round;
}

void round_destroy(struct round *round)
{
	g_hash_table_destroy(round->readings);
	g_free(round);
}

void *search_reading(struct search *search, const struct reading_type *type)
{
	GHashTable *readings = search->round->readings;
	struct shared_reading *reading = g_hash_table_lookup(readings, type);

	if (!reading) {
		reading = g_rc_box_new(struct shared_reading);
		*reading = (struct shared_reading){ type, type->take() };
		g_hash_table_insert(readings, (void *)type, reading);
	}
	if (!g_ptr_array_find(search->readings, reading, NULL))
		g_ptr_array_add(search->readings, g_rc_box_acquire(reading));
	return reading->data;
}

void search_add(struct search *search, const struct finder_fact *fact)
{
	struct finder_fact *copy;

	if (fact->tgid == (u32)getpid())
		return;
	copy = g_memdup2(fact, sizeof(*fact));
	copy->comm = g_strdup(fact->comm);
	copy->name = g_strdup(fact->name);
	copy->detail = g_strdup(fact->detail);
	copy->scope = g_strdup(fact->scope);
	g_ptr_array_add(search->facts, copy);
}

void finder_fact_destroy(struct finder_fact *fact)
{
	g_free((char *)fact->comm);
	g_free((char *)fact->name);
	g_free((char *)fact->detail);
	g_free((char *)fact->scope);
	g_free(fact);
}

void search_again(struct search *search, u64 delay_ns)
{
	search->again_ns = now_ns() + delay_ns;
}

struct search *search_create(const struct question *question,
			     void (*find)(struct search *search),
			     GPtrArray *facts)
{
	struct search *search = g_new0(struct search, 1);

	search->question = question;
	search->find = find;
	search->facts = facts;
	search->readings = g_ptr_array_new_with_free_func(reading_put);
	return search;
}

void search_destroy(struct search *search)
{
	if (search->destroy_state && search->state)
		search->destroy_state(search->state);
	g_ptr_array_unref(search->readings);
	g_free(search);
}

void search_run_pass(struct search *search, struct round *round)
{
	search->round = round;
	search->hurried = now_ns() < search->again_ns;
	search->again_ns = 0;
	search->find(search);
	search->round = NULL;
	search->pass++;
}
