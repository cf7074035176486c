/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_USER_RESOLVER_H
#define SAMPCTL_SYMBOLS_USER_RESOLVER_H

#include "maps/sideband.h"
#include "symbols/frame_builder.h"

/* Unwinds and names user stacks. */
struct user;

/* Without @sideband, the caller feeds @tracker. Takes over none of the three. */
struct user *user_create(struct namer *namer, struct tracker *tracker,
			 struct sideband *sideband);
void user_destroy(struct user *user);

u32 user_stack(struct user *user, const struct user_capture *capture,
	       enum stack_quality *quality);
char *user_variable(struct user *user, u32 tgid, u64 time_ns, u64 addr);

#endif
