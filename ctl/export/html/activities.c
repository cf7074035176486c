// SPDX-License-Identifier: GPL-2.0
/* Interns activities and parties by their raw facts, and words each only once. */
#include "export/html/activities.h"

#include "export/html/awaited.h"
#include "export/html/reason.h"
#include "output/phrases.h"
#include "profile/names.h"

static struct page_activity_key key_of(struct page_activities *activities,
				       const struct run *run)
{
	return (struct page_activity_key){
		.joined = joined_stack_of(run),
		.node = arcs_thread_node(activities->arcs, run->thread, run->name),
		.name = run->name,
		.resource = run->resource,
		.syscall = run->syscall,
		.state = run->state,
		.kind = run->kind,
		.mode = run->flags & (RUN_READER | RUN_WRITER),
	};
}

u32 activity_of_selected(struct page_activities *activities,
			 const struct run_cursor *cursor)
{
	struct page_activity_key key = key_of(activities, &cursor->run);

	key.group = groups_find(activities->waits->groups, &cursor->run);
	if (run_waits(&cursor->run)) {
		key.wait = waits_find(activities->waits, cursor);
		key.idle = judgement_is_calm(key.wait->judgement) &&
			   !run_is_awaited(activities->awaited, &cursor->whole);
	}
	return intern_add(activities->table, &key);
}

u32 activity_of_other(struct page_activities *activities, const struct run *whole)
{
	const struct selection *sel = activities->waits->groups->sel;
	struct run run = *whole;
	struct page_activity_key key;

	selection_trim(sel, &run);
	key = key_of(activities, &run);
	key.idle = run_awaits_work(sel->idle, whole) &&
		   !run_is_awaited(activities->awaited, whole);
	return intern_add(activities->table, &key);
}

u32 activity_of_root(struct page_activities *activities,
		     const struct critical_cursor *piece)
{
	struct page_activity_key key;

	if (!root_is_on_path(piece->root.kind))
		return 0;
	key = key_of(activities, &piece->run);
	key.joined = joined_stack_of_root(piece);
	return intern_add(activities->table, &key);
}

u32 party_of(struct page_activities *activities, u32 from,
	     const struct edge *edge, u64 tick)
{
	const struct profile *p = activities->waits->groups->sel->profile;
	struct page_party_key key = {
		.fact = edge->fact,
		.from = from,
		.thread = edge->thread,
		.tid = edge->who.tid,
		.name = edge_name(p, edge, tick),
		.relation = edge->relation,
		.waker_kind = edge->waker_kind,
	};
	u32 id = intern_add(activities->parties, &key);
	struct page_party *party = intern_at(activities->parties, id);

	if (!party->arc) {
		party->text = page_take_text(activities->tables,
					     edge_text(p, edge, tick));
		party->arc = arcs_find(activities->arcs, from, edge, tick);
	}
	return id;
}

static void put_activity(const struct page_activities *activities,
			 GString *table, const struct page_activity_key *key)
{
	const struct profile *p = activities->waits->groups->sel->profile;
	struct page_tables *t = activities->tables;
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
	u32 pool = page_text(t, key->group ? key->group->label :
					     arcs_node_name(activities->arcs,
							    key->node));

	page_row(table, call, name, pool, key->node, key->state,
		 reason_of(&run, key->idle), doing, what,
		 key->wait ? key->wait->id : 0, !!key->group);
}

void page_activities_put(const struct page_activities *activities, json_t *data)
{
	g_autoptr(GString) table = g_string_new(NULL);
	g_autoptr(GString) parties = g_string_new(NULL);

	page_row(table, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
	for (u32 id = 1; id <= intern_count(activities->table); id++)
		put_activity(activities, table,
			     &activity_at(activities, id)->key);
	for (u32 id = 0; id <= intern_count(activities->parties); id++) {
		const struct page_party *party = party_at(activities, id);
		u32 relation = page_text(activities->tables,
					 relation_texts[party->key.relation]);

		page_row(parties, relation, party->text, party->key.thread,
			 party->arc);
	}
	page_put_table(data, "activities", table);
	page_put_table(data, "parties", parties);
}

struct page_activities *page_activities_create(const struct waits *waits,
					       struct page_tables *tables,
					       struct arcs *arcs)
{
	struct page_activities *activities = g_new0(struct page_activities, 1);

	activities->waits = waits;
	activities->tables = tables;
	activities->arcs = arcs;
	activities->awaited = awaited_runs(waits);
	activities->table = intern_create_for(struct page_activity);
	activities->parties = intern_create_for(struct page_party);
	return activities;
}

void page_activities_destroy(struct page_activities *activities)
{
	intern_destroy(activities->parties);
	intern_destroy(activities->table);
	intern_destroy(activities->awaited);
	g_free(activities);
}
