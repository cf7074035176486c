/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_USER_RESOLVER_H
#define SAMPCTL_SYMBOLS_USER_RESOLVER_H

#include "maps/sideband.h"
#include "symbols/frame_builder.h"
#include "symbols/user_capture.h"

/* Unwinds and names user stacks. */
struct user_resolver;

/* Without @sideband, the caller feeds @tracker. Takes over none of the three. */
struct user_resolver *user_resolver_create(struct frame_builder *builder,
					   struct tracker *tracker,
					   struct sideband *sideband);
void user_resolver_destroy(struct user_resolver *user);

u32 user_resolver_stack(struct user_resolver *user,
			const struct user_capture *capture,
			enum stack_quality *quality);
char *user_resolver_variable(struct user_resolver *user, u32 tgid, u64 time_ns,
			     u64 addr);

#endif
