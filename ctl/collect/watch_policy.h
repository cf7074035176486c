/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decides which words of locks the module watches, and which outside threads it
 * follows.
 */
#ifndef SAMPCTL_COLLECT_WATCH_POLICY_H
#define SAMPCTL_COLLECT_WATCH_POLICY_H

#include "netlink/session.h"

/* It works from raw events, so it keeps up while symbols are loading. */
struct watch_policy;

struct watch_policy *watch_policy_create(void);
void watch_policy_destroy(struct watch_policy *policy);

void watch_policy_observe(struct watch_policy *policy, const struct event *event);
void watch_policy_follow(struct watch_policy *policy, u32 tid);

/* Tells the module what has changed. A refusal only leaves a holder unknown. */
void watch_policy_apply(struct watch_policy *policy,
			struct transport *transport, u64 time_ns);

#endif
