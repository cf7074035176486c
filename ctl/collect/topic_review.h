/* SPDX-License-Identifier: GPL-2.0 */
/* Brings the topics up to date at a drain, and knows which outsiders are awaited. */
#ifndef SAMPCTL_COLLECT_TOPIC_REVIEW_H
#define SAMPCTL_COLLECT_TOPIC_REVIEW_H

#include "collect/topic_table.h"

/* Call once the clock of @t is that of the drain. Frees the topics that are stale. */
void topics_review(struct topics *t);

/*
 * @member waited until @time_ns. A lock's holder or a waker is followed without a
 * fact, so the wait may have been for any outsider.
 */
void topics_note_hold_up(struct topics *t, const struct member *member,
			 u64 time_ns);

/* False for the topic of an outsider that the target cannot be waiting for. */
bool topic_may_hold_up_target(const struct topics *t, const struct topic *topic);

#endif
