/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink socket that a session, or a log of mappings, belongs to. */
#ifndef _SS_OWNER_H
#define _SS_OWNER_H

#include <net/genetlink.h>

/* Whoever keeps one of these holds a reference to @socket. */
struct ss_owner {
	const struct genl_family *family;
	struct sock *socket;
	u32 portid;
};

/* May sleep. READY only hastens the next read, so a failure to send it is ignored. */
void ss_owner_send_ready(const struct ss_owner *owner);

/* For a netlink notifier: whether a generic netlink socket has closed. */
static inline bool ss_is_generic_release(unsigned long action,
					 const struct netlink_notify *notify)
{
	return action == NETLINK_URELEASE && notify->protocol == NETLINK_GENERIC;
}

/* Whether the socket that has closed is that of @owner. */
bool ss_owner_has_closed(const struct ss_owner *owner,
			 const struct netlink_notify *notify);

#endif
