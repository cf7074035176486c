// SPDX-License-Identifier: GPL-2.0
/* Interns looks and parties by their raw facts, and words each only once. */
#include "export/html/looks.h"

#include "export/html/awaited.h"
#include "export/html/reason.h"
#include "output/phrases.h"
#include "profile/names.h"

static struct look_key key_of(struct looks *looks, const struct run *run)
{
	return (struct look_key){
		.joined = joined_stack_of(run),
		.node = arcs_thread_node(looks->arcs, run->thread, run->name),
		.name = run->name,
		.resource = run->resource,
		.syscall = run->syscall,
		.state = run->state,
		.kind = run->kind,
		.mode = run->flags & (RUN_READER | RUN_WRITER),
	};
}

u32 look_of_selected(struct looks *looks, const struct run_cursor *cursor)
{
	struct look_key key = key_of(looks, &cursor->run);

	key.group = groups_find(looks->waits->groups, &cursor->run);
	if (run_waits(&cursor->run)) {
		key.wait = waits_find(looks->waits, cursor);
		key.idle = judgement_is_calm(key.wait->judgement) &&
			   !run_is_awaited(looks->awaited, &cursor->whole);
	}
	return intern_add(looks->table, &key);
}

u32 look_of_other(struct looks *looks, const struct run *whole)
{
	const struct selection *sel = looks->waits->groups->sel;
	struct run run = *whole;
	struct look_key key;

	selection_trim(sel, &run);
	key = key_of(looks, &run);
	key.idle = run_awaits_work(sel->idle, whole) &&
		   !run_is_awaited(looks->awaited, whole);
	return intern_add(looks->table, &key);
}

u32 look_of_root(struct looks *looks, const struct critical_cursor *piece)
{
	struct look_key key;

	if (!root_is_on_path(piece->root.kind))
		return 0;
	key = key_of(looks, &piece->run);
	key.joined = joined_stack_of_root(piece);
	return intern_add(looks->table, &key);
}

u32 party_of(struct looks *looks, u32 from, const struct edge *edge, u64 tick)
{
	const struct profile *p = looks->waits->groups->sel->profile;
	struct page_party_key key = {
		.fact = edge->fact,
		.from = from,
		.thread = edge->thread,
		.tid = edge->who.tid,
		.name = edge_name(p, edge, tick),
		.relation = edge->relation,
		.waker_kind = edge->waker_kind,
	};
	u32 id = intern_add(looks->parties, &key);
	struct page_party *party = intern_at(looks->parties, id);

	if (!party->arc) {
		party->text =
			page_take_text(looks->tables, edge_text(p, edge, tick));
		party->arc = arcs_find(looks->arcs, from, edge, tick);
	}
	return id;
}

static void put_look(const struct looks *looks, GString *table,
		     const struct look_key *key)
{
	const struct profile *p = looks->waits->groups->sel->profile;
	struct page_tables *t = looks->tables;
	struct run run = {
		.state = key->state,
		.kind = key->kind,
		.syscall = key->syscall,
		.resource = key->resource,
		.kernel_stack = key->joined.kernel_stack,
		.user_stack = key->joined.user_stack,
		.flags = key->mode,
	};
	u32 call = page_call(t, &key->joined);
	u32 name = page_text(t, thread_label(p, key->name));
	u32 doing = page_take_text(t, doing_text(p, &run));
	u32 what = page_take_text(t, run_wait(p, &run));
	u32 pool = page_text(t, key->group ?
					key->group->label :
					arcs_node_name(looks->arcs, key->node));

	page_row(table, call, name, pool, key->node, key->state,
		 reason_of(&run, key->idle), doing, what,
		 key->wait ? key->wait->id : 0, !!key->group);
}

void looks_put(const struct looks *looks, json_t *data)
{
	g_autoptr(GString) table = g_string_new(NULL);
	g_autoptr(GString) parties = g_string_new(NULL);

	page_row(table, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
	for (u32 id = 1; id <= intern_count(looks->table); id++)
		put_look(looks, table, &look_at(looks, id)->key);
	for (u32 id = 0; id <= intern_count(looks->parties); id++) {
		const struct page_party *party = party_at(looks, id);
		u32 relation = page_text(looks->tables,
					 relation_texts[party->key.relation]);

		page_row(parties, relation, party->text, party->key.thread,
			 party->arc);
	}
	page_put_table(data, "looks", table);
	page_put_table(data, "parties", parties);
}

struct looks *looks_create(const struct waits *waits,
			   struct page_tables *tables, struct arcs *arcs)
{
	struct looks *looks = g_new0(struct looks, 1);

	looks->waits = waits;
	looks->tables = tables;
	looks->arcs = arcs;
	looks->awaited = awaited_runs(waits);
	looks->table = intern_create_for(struct look);
	looks->parties = intern_create_for(struct page_party);
	return looks;
}

void looks_destroy(struct looks *looks)
{
	intern_destroy(looks->parties);
	intern_destroy(looks->table);
	intern_destroy(looks->awaited);
	g_free(looks);
}
