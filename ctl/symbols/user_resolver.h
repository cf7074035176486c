/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds and names user stacks, and names user variables. */
#ifndef SAMPCTL_SYMBOLS_USER_RESOLVER_H
#define SAMPCTL_SYMBOLS_USER_RESOLVER_H

#include "maps/sideband.h"
#include "symbols/frame_builder.h"
#include "symbols/user_capture.h"

struct user_resolver;

/* If @sideband is NULL, the caller feeds @tracker. The caller owns all three. */
struct user_resolver *user_resolver_create(struct frame_builder *builder,
					   struct tracker *tracker,
					   struct sideband *sideband);
void user_resolver_destroy(struct user_resolver *user);

void user_resolver_preload(struct user_resolver *user, u32 tgid, u64 time_ns,
			   u64 addr);

u32 user_resolver_stack(struct user_resolver *user,
			const struct user_capture *capture,
			enum stack_quality *quality);
void user_resolver_walk_early(struct user_resolver *user,
			      struct user_capture *captures, u32 count,
			      u32 nr_threads);
char *user_resolver_variable(struct user_resolver *user, u32 tgid, u64 time_ns,
			     u64 addr);

#endif
