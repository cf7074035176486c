/* SPDX-License-Identifier: GPL-2.0 */
/* Works out what a wait is for, and sends each resource's record once. */
#ifndef SAMPCTL_COLLECT_RESOURCES_H
#define SAMPCTL_COLLECT_RESOURCES_H

#include "collect/holds.h"
#include "symbols/resolver.h"
#include "waits/classify.h"

struct resources;

struct awaited {
	const struct wait_kind *kind;
	u32 resource;
	u32 flags; /* RUN_READER or RUN_WRITER. */
	struct lock_key lock; /* Of a user lock that names its holder. */
	u32 joined; /* As in struct futex. */
};

struct resources *resources_create(struct dictionary *dict, struct sink *sink,
				   struct resolver *resolver,
				   struct classifier *classifier,
				   struct holds *holds);
void resources_destroy(struct resources *resources);

/* For a capture of a blocked thread, whose stacks are in @run. */
struct awaited resources_of_wait(struct resources *resources,
				 const struct event *event,
				 const struct run_record *run);

enum resource_kind resources_kind(const struct resources *resources,
				  u32 resource);

/* As in struct resource_record. */
u32 resources_volume(const struct resources *resources, u32 resource);

/* The name of @resource if it stands for @file, else 0. */
u32 resources_file_name(const struct resources *resources, u32 resource,
			const struct event_file *file);

/* The resource of a kind that has no instances. */
u32 resources_plain(struct resources *resources, enum resource_kind kind);

#endif
