/* SPDX-License-Identifier: GPL-2.0 */
/* What the page says of a run apart from its time. Many runs share each answer. */
#ifndef SAMPCTL_EXPORT_HTML_ACTIVITIES_H
#define SAMPCTL_EXPORT_HTML_ACTIVITIES_H

#include "export/html/arcs.h"
#include "export/html/tables.h"

/* What a thread was doing: its name, its state, its stack and its wait. */
struct page_activity {
	struct page_activity_key {
		const struct group *group; /* NULL unless the run is selected. */
		const struct wait *wait; /* The same, and unless it waits. */
		struct joined_stack joined;
		u32 node;
		u32 name;
		u32 resource;
		u32 syscall;
		u8 state;
		u8 kind;
		u8 mode; /* RUN_READER or RUN_WRITER. */
		u8 idle; /* It waits for work, and holds nobody up. */
	} key;
};

struct page_activities {
	const struct waits *waits;
	struct page_tables *tables;
	struct arcs *arcs;
	struct intern *awaited;
	struct intern *table;
	struct intern *parties;
};

struct page_activities *page_activities_create(const struct waits *waits,
					       struct page_tables *tables,
					       struct arcs *arcs);
void page_activities_destroy(struct page_activities *activities);
DEFINE_DESTROY(page_activities)

/* These three number the activities from 1. */
u32 activity_of_selected(struct page_activities *activities,
			 const struct run_cursor *cursor);
u32 activity_of_other(struct page_activities *activities,
		      const struct run *whole);
/* 0 if the piece is no part of the critical path. */
u32 activity_of_root(struct page_activities *activities,
		     const struct critical_cursor *piece);

static inline const struct page_activity *
activity_at(const struct page_activities *activities, u32 id)
{
	return intern_at(activities->table, id);
}

/* Who or what is at the end of an edge that leaves the node @from. */
struct page_party {
	struct page_party_key {
		const struct fact_record *fact;
		u32 from;
		u32 thread; /* 0 unless it was sampled. */
		u32 tid;
		u32 name;
		u32 relation;
		u32 waker_kind;
	} key;
	u32 text;
	u32 arc;
};

u32 party_of(struct page_activities *activities, u32 from,
	     const struct edge *edge, u64 tick);

static inline const struct page_party *
party_at(const struct page_activities *activities, u32 id)
{
	return intern_at(activities->parties, id);
}

/* Sets "activities" and "parties" in @data. */
void page_activities_put(const struct page_activities *activities, json_t *data);

#endif
