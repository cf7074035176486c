/* SPDX-License-Identifier: GPL-2.0 */
/* Decides which topics are worth a question to the finders. */
#ifndef SAMPCTL_COLLECT_ASK_POLICY_H
#define SAMPCTL_COLLECT_ASK_POLICY_H

#include "collect/topic.h"
#include "netlink/session.h"

struct topics;

struct ask_limits {
	u32 most;
	bool spare; /* There is credit for more than the surest trouble. */
	bool repeats; /* Else only topics that have never been asked about. */
	/* How long ago the drain was, if later ones are waiting to be read. */
	u64 lag_ns;
};

/*
 * After each drain: the topics to ask about now, the most pressing first. Each is
 * left alone until its answer.
 */
GPtrArray *topics_due(struct topics *topics, const struct session_status *status,
		      struct ask_limits limits);

#endif
