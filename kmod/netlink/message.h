/* SPDX-License-Identifier: GPL-2.0 */
/* Builds the messages that the module sends. */
#ifndef _SS_MESSAGE_H
#define _SS_MESSAGE_H

#include <net/genetlink.h>

#include "copy/map_log.h"
#include "session/session.h"

/* Where messages go: a buffer, and the header that each one gets. */
struct ss_destination {
	struct sk_buff *skb;
	const struct genl_family *family;
	u32 portid;
	u32 seq;
	int flags;
};

/* These add one whole message, or return -EMSGSIZE and add nothing. */
int ss_message_event(const struct ss_destination *to, struct ss_event *event);
int ss_message_change(const struct ss_destination *to,
		      const struct ss_map_change *change);
/* Needs ss_sessions_lock. */
int ss_message_status(const struct ss_destination *to,
		      struct ss_session *session, bool more);

/* Adds as much of a user stack as fits, and returns how much that was. */
u32 ss_message_stack(const struct ss_destination *to, u8 cmd, const u8 *bytes,
		     u32 size);

#endif
