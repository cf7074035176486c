// SPDX-License-Identifier: GPL-2.0
/* Walks the critical path of each wait that is not for work. */
#include "export/html/awaited.h"

#include "analysis/critical.h"
#include "analysis/follow.h"

struct awaited_run {
	u64 thread;
	u64 tick;
};

static void add_if_idle(struct intern *awaited, const struct selection *sel,
			const struct run *whole)
{
	if (run_awaits_work(sel->idle, whole))
		intern_add(awaited,
			   &(struct awaited_run){ whole->thread, whole->tick });
}

/* A piece has only its root, so the threads on the way are looked up again. */
static void add_chain(struct intern *awaited, struct graph *graph,
		      const struct critical_cursor *piece)
{
	struct run run = piece->selected.whole;
	u64 tick = piece->run.tick;
	struct edge edge;

	for (u32 hop = 1; hop < piece->root.hops; hop++) {
		if (!graph_edge(graph, &run, tick, &edge) ||
		    !edge_follow(graph->sel->profile, &run, &edge, tick, &run))
			break;
		add_if_idle(awaited, graph->sel, &run);
	}
	/* Otherwise it may be idle because it has passed the work on. */
	if (piece->root.kind != ROOT_UNKNOWN)
		add_if_idle(awaited, graph->sel, &piece->root.whole);
}

struct intern *awaited_runs(const struct waits *waits)
{
	struct intern *awaited = intern_create(sizeof(struct awaited_run), 0);
	struct critical_cursor piece = critical_pieces(waits->groups, NULL);
	struct graph graph = graph_of(waits->groups->sel);

	while (critical_cursor_next(&piece)) {
		if (piece.root.hops && root_is_on_path(piece.root.kind) &&
		    run_waits(&piece.selected.run) &&
		    !judgement_is_calm(
			    waits_find(waits, &piece.selected)->judgement))
			add_chain(awaited, &graph, &piece);
	}
	return awaited;
}

bool run_is_awaited(const struct intern *awaited, const struct run *whole)
{
	return intern_find(awaited,
			   &(struct awaited_run){ whole->thread, whole->tick });
}
