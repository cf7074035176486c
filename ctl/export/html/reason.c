// SPDX-License-Identifier: GPL-2.0
/* Goes by a kind's traits and finders, so that a new kind needs no line here. */
#include "export/html/reason.h"

#define PEER_FINDERS                                                \
	(FIND_PEER | FIND_POLLED | FIND_CHILD | FIND_OWN_CHILDREN | \
	 FIND_FUSE_SERVER | FIND_FANOTIFY)

static enum page_reason reason_of_kind(const struct wait_kind *kind)
{
	if (kind->traits & WAIT_LOCK)
		return REASON_LOCK;
	if (kind->traits & WAIT_SLEEP)
		return REASON_SLEEP;
	if (kind->finders & FIND_MEMORY_LIMIT && kind->traits & WAIT_ON_CPU)
		return REASON_MEMORY;
	if (kind->finders & (FIND_DEVICE | FIND_IO_LIMIT))
		return REASON_DISK;
	if (kind->finders & PEER_FINDERS)
		return REASON_PEER;
	return kind->traits & WAIT_THING ? REASON_SIGNAL : REASON_OTHER;
}

enum page_reason reason_of(const struct run *run, bool idle)
{
	if (run->state == STATE_LOST)
		return REASON_LOST;
	if (run->state == STATE_STOPPED || run_is_throttled(run))
		return REASON_STOPPED;
	if (!state_is_blocked(run->state))
		return run->state == STATE_RUNNING ? REASON_RUNNING :
						     REASON_QUEUEING;
	return idle ? REASON_IDLE : reason_of_kind(run_kind(run));
}
