/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_COLLECT_CAUSES_H
#define SAMPCTL_COLLECT_CAUSES_H

#include "collect/clues.h"
#include "collect/holds.h"
#include "symbols/resolver.h"

/* Works out what a wait is for, and sends each resource's record once. */
struct causes;

struct cause {
	u32 resource;
	u32 flags; /* RUN_READER or RUN_WRITER. */
	struct lock_key lock; /* Of a user lock that names its holder. */
	u32 joined; /* As in struct futex. */
};

struct causes *causes_create(struct dictionary *dict, struct sink *sink,
			     struct resolver *resolver, struct clues *clues,
			     struct holds *holds);
void causes_destroy(struct causes *causes);

/* For a capture of a blocked thread, whose stacks are in @run. */
struct cause causes_of_wait(struct causes *causes, const struct event *event,
			    const struct run_record *run);

/* The resource of a kind that has no instances. */
u32 causes_plain(struct causes *causes, enum resource_kind kind);

#endif
