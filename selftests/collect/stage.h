/* SPDX-License-Identifier: GPL-2.0 */
/* A collector that is fed by hand, with a resolver that needs no process. */
#ifndef SELFTESTS_COLLECT_STAGE_H
#define SELFTESTS_COLLECT_STAGE_H

#include "collect/collector.h"
#include "profile/timeline.h"

#define STAGE_TGID 100

struct stage {
	struct profile *profile;
	struct dictionary *dict;
	struct collector *collector;
	GHashTable *outsiders;
};

void stage_init(struct stage *stage);
void stage_deinit(struct stage *stage);

/* A SAMPLES event without runs. Thread N has the id STAGE_TGID + N. */
struct event stage_event(u64 thread, u64 tick);

/* Each stack is function names, innermost first. User ones are in libc. */
void stage_capture(struct event *event, const char *kernel, const char *user);

/* A stack of the profile, in the same form. It lasts until the next call. */
const char *stage_stack(const struct stage *stage, u32 stack);

#endif
