// SPDX-License-Identifier: GPL-2.0
/* Decides whether an edge leads on to another thread's sample. */
#include "analysis/follow.h"

#include "profile/pattern.h"
#include "profile/timeline.h"

bool edge_is_messenger(const struct profile *p, const struct run *run,
		       const struct edge *edge)
{
	if (edge->relation == RELATION_DEVICE)
		return true;
	return edge->relation == RELATION_WOKEN &&
	       (edge->waker_kind != WAKER_THREAD ||
		run_kind(run)->traits & WAIT_MESSENGER ||
		stack_work_function(p, edge->wake->kernel_stack));
}

bool edge_follow(const struct profile *p, const struct run *run,
		 const struct edge *edge, u64 tick, struct run *next)
{
	if (edge_is_messenger(p, run, edge) ||
	    edge->relation == RELATION_ORPHANED ||
	    !thread_run_at(p, edge->thread, tick, next) ||
	    next->state == STATE_LOST)
		return false;
	/* A kernel thread at rest says nothing of the work that it is given. */
	return run_kind(next)->class != WAIT_IDLE ||
	       !(run_kind(next)->traits & WAIT_MESSENGER);
}
