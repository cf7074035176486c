// SPDX-License-Identifier: GPL-2.0
#include "collect/roster.h"

#include <string.h>

struct roster {
	struct dictionary *dict;
	struct sink *sink;
	GHashTable *by_key; /* Owns the living. */
	GHashTable *by_ns_tid;
	GPtrArray *exited;
	u32 last_id;
};

struct roster *roster_create(struct dictionary *dict, struct sink *sink)
{
	struct roster *roster = g_new0(struct roster, 1);

	roster->dict = dict;
	roster->sink = sink;
	roster->by_key = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	roster->by_ns_tid = g_hash_table_new(NULL, NULL);
	roster->exited = g_ptr_array_new_with_free_func(g_free);
	return roster;
}

void roster_destroy(struct roster *roster)
{
	g_ptr_array_unref(roster->exited);
	g_hash_table_destroy(roster->by_ns_tid);
	g_hash_table_destroy(roster->by_key);
	g_free(roster);
}

struct member *roster_member(struct roster *roster, u64 key)
{
	struct member *member =
		g_hash_table_lookup(roster->by_key, GSIZE_TO_POINTER(key));

	if (!member) {
		member = g_new0(struct member, 1);
		member->key = key;
		g_hash_table_insert(roster->by_key, GSIZE_TO_POINTER(key),
				    member);
	}
	return member;
}

static void *ns_key(u32 tgid, u32 ns_tid)
{
	return GSIZE_TO_POINTER((u64)tgid << 32 | ns_tid);
}

const struct member *roster_find(const struct roster *roster, u32 tgid, u32 ns_tid)
{
	return g_hash_table_lookup(roster->by_ns_tid, ns_key(tgid, ns_tid));
}

static void unlist(struct roster *roster, const struct member *member)
{
	if (roster_find(roster, member->party.tgid, member->ns_tid) == member)
		g_hash_table_remove(roster->by_ns_tid,
				    ns_key(member->party.tgid, member->ns_tid));
}

static void put_exit(struct roster *roster, const struct member *member,
		     u64 end_tick)
{
	sink_put(roster->sink,
		 &(struct record){ RECORD_EXIT,
				   .exit = { member->id, end_tick } });
}

static void take_name(struct roster *roster, struct member *member,
		      const struct event *event)
{
	memcpy(member->name, event->name, sizeof(member->name));
	member->party.name = dictionary_string(roster->dict, event->name);
}

static void enrol(struct roster *roster, struct member *member,
		  const struct event *event, u64 first_tick)
{
	struct record record = { .type = RECORD_THREAD };

	take_name(roster, member, event);
	member->id = ++roster->last_id;
	member->ns_tid = event->ns_tid;
	member->party.tid = event->tid;
	member->party.tgid = event->tgid;
	member->end_tick = first_tick;
	g_hash_table_insert(roster->by_ns_tid,
			    ns_key(event->tgid, event->ns_tid), member);

	record.thread = (struct thread_record){
		.tid = event->tid,
		.tgid = event->tgid,
		.flags = event->flags & STACKSAMPLER_F_OUTSIDE ? THREAD_OUTSIDE :
								 0,
		.name = member->party.name,
		.first_tick = first_tick,
	};
	sink_put(roster->sink, &record);
}

void roster_identify(struct roster *roster, struct member *member,
		     const struct event *event)
{
	if (!member->id) {
		enrol(roster, member, event, event->birth_tick);
	} else if (event->tid && event->tid != member->party.tid &&
		   !member->open) {
		/* exec has given it its leader's id, and a recording's thread has one. */
		put_exit(roster, member, member->end_tick);
		unlist(roster, member);
		enrol(roster, member, event, member->end_tick);
	} else if (strcmp(member->name, event->name) != 0) {
		take_name(roster, member, event);
		sink_put(roster->sink,
			 &(struct record){ RECORD_RENAME,
					   .rename = { member->id,
						       member->party.name,
						       event->name_tick } });
	}
}

void roster_exit(struct roster *roster, struct member *member, u64 end_tick)
{
	if (member->id)
		put_exit(roster, member, end_tick);
	g_hash_table_steal(roster->by_key, GSIZE_TO_POINTER(member->key));
	g_ptr_array_add(roster->exited, member);
}

void roster_forget_exited(struct roster *roster)
{
	for (u32 i = 0; i < roster->exited->len; i++)
		unlist(roster, roster->exited->pdata[i]);
	g_ptr_array_set_size(roster->exited, 0);
}

static int compare_ids(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	return (x->id > y->id) - (x->id < y->id);
}

GList *roster_living(const struct roster *roster)
{
	return g_list_sort(g_hash_table_get_values(roster->by_key), compare_ids);
}
