/* SPDX-License-Identifier: GPL-2.0 */
/* The module's commands. The uapi header says what each field means. */
#ifndef SAMPCTL_NETLINK_SESSION_H
#define SAMPCTL_NETLINK_SESSION_H

#include <linux/stacksampler.h>

#include "netlink/event.h"
#include "netlink/transport.h"

/* A field left 0 takes the module's default. */
struct session_request {
	u32 tgids[STACKSAMPLER_MAX_TARGETS];
	u32 nr_tgids;
	/* Any one of these three stands in place of @tgids. */
	bool all;
	const char *cgroup;
	const char *name;
	u32 follow[STACKSAMPLER_MAX_FOLLOWED];
	u32 nr_follow;
	u32 hz;
	u32 stack_size;
	u32 buffer_size;
	u64 duration_ns;
	bool children;
};

struct session_status {
	u32 id;
	u32 state;
	u32 owner;
	u32 tgids[STACKSAMPLER_MAX_TARGETS];
	u32 nr_tgids;
	bool all;
	char cgroup[STACKSAMPLER_MAX_TARGET_LENGTH + 1];
	char name[STACKSAMPLER_MAX_TARGET_LENGTH + 1];
	u32 hz;
	u32 stack_size;
	u32 buffer_size;
	u32 threads;
	u64 duration_ns;
	u64 start_ns;
	u64 time_ns;
	u64 ticks;
	u64 reported;
	u64 paused_ns;
	u64 resumed_tick;
	u64 cost_ns;
	u64 late_ticks;
	u64 shed_ticks;
	u64 dropped;
	u64 missed_threads;
	bool more;
};

struct word_address {
	u32 tgid;
	u64 address;
};

bool session_start(struct transport *transport,
		   const struct session_request *request,
		   struct session_status *status, GError **err);

/* @cmd is STOP, PAUSE or RESUME. */
bool session_control(struct transport *transport, u8 cmd, u32 id, GError **err);

/* Returns an array of struct session_status. */
GArray *session_list(struct transport *transport, GError **err);

/*
 * Appends to @events, which owns each struct event from then on. Their stacks lie
 * in transport_replies(), which the next call overwrites.
 */
bool session_drain(struct transport *transport, GPtrArray *events,
		   struct session_status *status, GError **err);

/* Has all ticks shed but one in @stride, or but one a second if @behind. */
bool session_shed(struct transport *transport, bool behind, u32 stride,
		  GError **err);

bool session_watch(struct transport *transport,
		   const struct word_address *words, size_t count, GError **err);
bool session_follow(struct transport *transport, const u32 *tids, size_t count,
		    GError **err);

#endif
