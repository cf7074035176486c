/* SPDX-License-Identifier: GPL-2.0 */
/* The critical path: each sample, replaced by what its root did at that tick. */
#ifndef SAMPCTL_ANALYSIS_CRITICAL_H
#define SAMPCTL_ANALYSIS_CRITICAL_H

#include "analysis/graph.h"
#include "analysis/groups.h"

/*
 * Past this many waiting samples, a long wait is followed only at one random
 * tick in so many, which stands for its neighbours.
 */
#define CRITICAL_MAX_FOLLOWED 100000

/* Why a chain goes no further than its last sampled thread. */
enum root_kind {
	/* That thread runs, sleeps by choice, or has the kernel work for it. */
	ROOT_THREAD,
	ROOT_CPU, /* It queues for a CPU, and no sampled thread takes its place. */
	ROOT_DEVICE,
	ROOT_LIMIT,
	ROOT_DEADLOCK,
	/* It waits for something that is unknown, or that was not sampled. */
	ROOT_UNKNOWN,
	/* The last two are no part of the path: no fix would shorten them. */
	ROOT_IDLE, /* The whole chain waits for work. */
	ROOT_LOST,
	NR_ROOT_KINDS,
};

static inline bool root_is_on_path(enum root_kind kind)
{
	return kind < ROOT_IDLE;
}

struct critical_root {
	enum root_kind kind;
	/*
	 * The whole run of the last sampled thread of the chain. It is the
	 * selected thread's own if @hops is 0.
	 */
	struct run whole;
	u32 hops;
	bool took_cpu; /* The last hop is from a thread that queued for this one's CPU. */
	/* The device, the limit, or the competitor for a CPU or a disk; or NULL. */
	const struct fact_record *fact;
	/* For ROOT_UNKNOWN, the thread that was awaited but not sampled, if any. */
	struct thread_ref unsampled;
};

/*
 * Steps through *pieces*: consecutive samples of a selected run that have one
 * root. Each selected sample is in exactly one piece, and they come in the order
 * of for_each_run(). One recording always gives the same pieces.
 */
struct critical_cursor {
	/*
	 * The replacement: @root.whole with the tick and the count of the piece,
	 * and only the selected frames. Its thread and name are the root's.
	 */
	struct run run;
	struct critical_root root;
	struct run_cursor selected; /* The run that the piece is part of. */
	u64 stride; /* The samples that a followed one stands for: 1 if exact. */
	u64 varying; /* The samples whose root may differ from their neighbours'. */
	bool drawn; /* See critical_draws(). */

	/* The rest is private. */
	struct groups *groups;
	const struct group *only;
	struct graph graph;
	GArray *cpu_index; /* NULL until it is needed. */
	u64 tick; /* The first of @selected that is in no piece yet. */
	u64 passed; /* Of @varying, those before @selected... */
	u64 stratum; /* ...and before the next stride to draw from. */
	bool looked_ahead; /* @ahead is the root at @tick. */
	struct critical_root ahead;
};

/*
 * Of the whole selection of @groups or, unless it is NULL, of @only. The cursor
 * starts before the first piece.
 */
struct critical_cursor critical_pieces(struct groups *groups,
				       const struct group *only);

/*
 * The same for a mere count, at a bounded cost however many waits there are. If
 * @stride is above 1, a piece that waits is one sample, drawn from that many of
 * any threads and runs. Its count is of all those, so it may outlast its run.
 */
struct critical_cursor critical_draws(struct groups *groups,
				      const struct group *only);

bool critical_cursor_next(struct critical_cursor *cursor);
/* Only a loop that stops before the last piece needs this. */
void critical_cursor_end(struct critical_cursor *cursor);

#endif
