/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps what the finders said of a topic, and sets when to ask again. */
#ifndef SAMPCTL_COLLECT_TOPIC_ANSWER_H
#define SAMPCTL_COLLECT_TOPIC_ANSWER_H

#include "collect/topic.h"

struct topics;

/* Takes struct finder_fact. Returns whether they are worth recording. */
bool topics_answer(struct topics *topics, struct topic *topic,
		   const GPtrArray *facts);

#endif
