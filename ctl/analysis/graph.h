/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The wait-for graph at any tick: who or what a run is waiting for. The chains,
 * the deadlocks, the snapshot and top all ask here, so they cannot disagree.
 */
#ifndef SAMPCTL_ANALYSIS_GRAPH_H
#define SAMPCTL_ANALYSIS_GRAPH_H

#include "profile/fact_table.h"
#include "profile/selection.h"

/* How an edge is known. */
enum relation {
	RELATION_HELD, /* From the lock's owner field, or the kernel's table. */
	RELATION_WOKEN, /* From the wake-up that was seen. */
	RELATION_PEER, /* The other end, the child, the server or the worker. */
	RELATION_PROBABLY, /* An inference. */
	RELATION_ORPHANED, /* The lock's owner is no thread of the process. */
	RELATION_COMPETES, /* It used the same CPU, disk or journal. */
	RELATION_LIMITED, /* A setting. */
	RELATION_DEVICE,
	NR_RELATIONS,
};

struct edge {
	enum relation relation;
	enum waker_kind waker_kind; /* WAKER_THREAD for any edge to a thread. */
	struct thread_ref who;
	u32 thread; /* 0 unless @who was sampled. */
	const struct wake *wake; /* Only for RELATION_WOKEN. */
	const struct fact_record *fact; /* If the edge comes from one. */
};

struct graph {
	const struct selection *sel;
	u64 budget; /* Looks at threads that searches for a holder may still take. */
	struct {
		u32 resource;
		u32 thread;
		u64 tick;
	} searched; /* The last such search, and what it found. */
};

struct graph graph_of(const struct selection *sel);

/* For a whole run, at one of its ticks. False if nothing is known. */
bool graph_edge(struct graph *graph, const struct run *run, u64 tick,
		struct edge *edge);

/* A string: the name that the thread at the end of @edge had at @tick, or 0. */
u32 edge_name(const struct profile *profile, const struct edge *edge, u64 tick);

/* Whether graph_edge() could succeed at some tick. It is quick. */
bool graph_may_lead_on(const struct graph *graph, const struct run *run);

/* The edge to whatever ended @run, without looking past a queue. */
bool graph_waker(const struct graph *graph, const struct run *run,
		 struct edge *edge);

/*
 * A lock's owner is read a moment after its waiter is, so for a tick a cycle
 * can seem to be where none is. Only a wait that lasts can be part of one.
 */
bool wait_is_lasting(const struct profile *profile, const struct run *run);

/* The other process that has most of a CPU or a disk, if it has enough to matter. */
const struct fact_record *facts_competitor(struct fact_set facts);

/* The first limit whose name matches any of @names. */
const struct fact_record *facts_limit(const struct profile *profile,
				      struct fact_set facts, const char *names);

#endif
